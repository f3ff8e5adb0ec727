PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint interop

demo: .venv/installed
	$(BIN)/mcbody demo

test: .venv/installed
	$(BIN)/python -m pytest -q -n auto -m "not interop"

# These need Node 22 and JDK 25, and skip without them; .ci/run shows how to install the rest.
interop: .venv/installed
	$(BIN)/python -m pytest -q -m interop

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e ".[test,lint]"
	touch $@
