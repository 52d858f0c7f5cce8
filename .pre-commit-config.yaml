# The tools are those of the active environment, so their versions are pyproject.toml's:
#   make lint && . .venv/bin/activate && pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy --strict analyzer
        language: system
        files: ^analyzer/.*\.py$
        pass_filenames: false
