PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint generated benchmark test-tools clean

demo: $(VENV)/.product  ## Install into .venv, and report on a bundled snapshot
	$(BIN)/kubesnap report fixtures/incident.yaml

test: $(VENV)/.dev  ## Run the tests
	$(BIN)/python -m pytest -n auto

lint: $(VENV)/.dev  ## Style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict analyzer
	$(BIN)/lint-imports

generated: $(VENV)/.dev  ## Rewrite schemas, fixtures, reports and the output quoted in the docs
	$(BIN)/python -m scripts.regenerate

benchmark: $(VENV)/.dev  ## All of it, or PARTS="peers forms"
	$(BIN)/python -m benchmarks.run $(PARTS)

test-tools:  ## axe-core and the SARIF schema, for the tests that are skipped without them; needs npm
	npm install --prefix out/npm --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
		axe-core@4.14.1 @microsoft/sarif-multitool-ts@5.7.0

clean:
	rm -rf $(VENV) out

$(VENV)/.product: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.product
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
