PYTHON ?= python3
CORES ?= all
TARGET ?= all
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint requirements.lock
SUMMARY := results/$(if $(filter all,$(TARGET)),,$(TARGET)/)summary.txt
TORCH := $(shell grep '^torch==' requirements.lock)

# Packages are installed uncompiled, which is quicker. Python compiles what a run imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint setup lock

# The hook prints only after jobs have run, so the summary is printed here instead.
run: .venv/has-models
	$(BIN)/snakemake $(TARGET) --cores $(CORES) --no-hooks --rerun-incomplete --quiet rules \
		$(if $(CONFIG),--configfile "$(CONFIG)")
	@cat $(SUMMARY)

test: setup
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

setup: .venv/has-tools

lock: setup
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# Without a GPU, look for torch's CPU build, first where pip looks and then where uv does.
# If neither has it, the next step installs the usual build.
.venv/has-torch: requirements.lock | .venv/pyvenv.cfg
	@echo "Installing into .venv"
	@nvidia-smi -L >/dev/null 2>&1 \
		|| $(PIP) --no-deps '$(TORCH)+cpu' 2>/dev/null \
		|| { $(PIP) uv && $(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --torch-backend cpu '$(TORCH)'; } 2>/dev/null \
		|| echo "No CPU build of torch is within reach; taking the usual one"
	@touch $@

.venv/has-models: pyproject.toml .venv/has-torch
	$(PIP) --editable '.[models]'
	@touch $@

.venv/has-tools: .venv/has-models
	$(PIP) --editable '.[models,spacy,dev]'
	@$(BIN)/python -m compileall -qq -j0 .venv/lib || true
	@touch $@
