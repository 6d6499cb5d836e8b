PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint bench

demo: $(INSTALLED)
	$(BIN)/sakuin demo

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks.speed

$(BIN)/activate: .python-version
	$(PYTHON) -m venv --clear .venv

$(INSTALLED): pyproject.toml $(BIN)/activate
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
