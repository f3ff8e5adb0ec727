PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test slow lint interop extended

demo: .venv/installed
	$(BIN)/mcbody demo

test: .venv/installed
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m "not interop and not slow and not extended"

# Our own processes in real time, whole long jobs, and slices of the benchmarks.
slow: .venv/installed
	$(BIN)/python -m pytest -q -n auto -m "slow and not interop"

# These need Node 22, JDK 25, Chromium, Ray and Xvfb, and skip without them; .ci/run shows how to install them.
interop: .venv/installed
	$(BIN)/python -m pytest -q -n 2 --dist loadfile -m interop

# Outside CI, as the proxy Infrarust takes minutes to build; docs/internals/testing.md shows how.
extended: .venv/installed
	MCBODY_NO_SKIPS=1 $(BIN)/python -m pytest -q -m extended

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e ".[test,lint]"
	touch $@
