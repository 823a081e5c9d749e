# Each target sets up what it needs in .venv. Only Python 3.11 or later has to be there.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --requirement requirements.txt

JS_TOOLS := typescript@7.1.2 oxlint@1.100.0
JS_BIN := .venv/js/node_modules/.bin

.PHONY: run test test-bounds lint lint-js bench requirements

run: .venv/.run
	$(BIN)/splitscope $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

# Compiled code checks no index unless it is told to.
test-bounds: .venv/.dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest tests/library/test_search.py tests/library/test_trees.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node.js. The painter has no build step: these tools only check it.
lint-js: .venv/js/.installed
	$(JS_BIN)/tsc --project tsconfig.json
	$(JS_BIN)/oxlint --deny-warnings --deny suspicious --disable-unicorn-plugin criteria/explorer/js ui/kit

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

requirements: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-annotate --quiet \
		--custom-compile-command "make requirements" --output-file requirements.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/js/.installed: Makefile | $(BIN)/python
	npm install --prefix .venv/js --no-save --no-package-lock --no-audit --no-fund --ignore-scripts $(JS_TOOLS)
	touch $@

.venv/.run: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml requirements.txt | $(BIN)/python
	$(INSTALL) --editable ".[$*]"
	touch $@
