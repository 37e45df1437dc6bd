PYTHON ?= python3
BIN := .venv/bin

# Many tests start a process, and each would compile the package and pytest's plugins again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: dev quick test lint bench install

dev: install
	$(BIN)/livehouse dev

# The house itself, with no browser, server or platform.
quick: install
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow" features $(addprefix tests/,engine household rules show store released)

test: install
	$(BIN)/pytest -n auto --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python -m tests.benchmarks $(ROWS)

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
