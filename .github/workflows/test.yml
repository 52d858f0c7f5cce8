name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: make test-tools test PYTHON=python
      - run: make lint PYTHON=python
        if: ${{ !cancelled() }}

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: gate
        uses: ./
        continue-on-error: true
        with:
          snapshot: fixtures/healthy.yaml
          apply: fixtures/change.yaml
          namespace: shop
          markdown-file: comment.md
      - name: The gate has found the rollout that stalls
        env:
          CODE: ${{ steps.gate.outputs.exit-code }}
        run: |
          test "$CODE" = 1
          grep stalls comment.md
