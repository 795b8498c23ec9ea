PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SOURCE_FOLDERS := $(shell find crf interop pipeline -type d -not -name __pycache__)

.PHONY: setup lint test
setup: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml $(SOURCE_FOLDERS)
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e '.[demo,dev]' --config-settings editable_mode=strict
	touch $@

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p hancrf

test: setup
	$(BIN)/pytest
