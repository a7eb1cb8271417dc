PYTHON ?= python3
CORES ?= all
TARGET ?= all
IMAGES ?= light models
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile --constraint requirements.lock
COMPILE := $(BIN)/uv pip compile pyproject.toml --python-version 3.11 --no-header --no-annotate --quiet
SUMMARY := results/$(if $(filter refine fuzz,$(TARGET)),$(TARGET)/)summary.txt
TORCH := $(shell grep '^torch==' requirements.lock)

# Packages are installed uncompiled, which is quicker. Python compiles what a run imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint setup lock images

# Snakemake's hook prints only after jobs have run, so the summary is printed here instead.
run: .venv/has-models
	PROXYGAP_NO_SUMMARY=1 $(BIN)/snakemake $(TARGET) --cores $(CORES) --rerun-incomplete --quiet rules \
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
	$(COMPILE) --extra models --extra slurm --extra spacy --extra dev --universal --output-file requirements.lock
	$(COMPILE) --extra vllm --python-platform x86_64-manylinux_2_35 --output-file requirements-vllm.lock
	for file in envs/*.yaml; do \
		hash=$$(sha256sum $$(grep -o 'requirements.*lock' $$file) | cut -c1-16); \
		sed -i "s/^# lock: .*/# lock: $$hash/" $$file; \
	done

images: .venv/has-models
	$(BIN)/python -m proxygap.plan.images $(IMAGES)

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
	$(PIP) --editable '.[models,slurm]'
	@touch $@

.venv/has-tools: .venv/has-models
	$(PIP) --editable '.[models,slurm,spacy,dev]'
	@$(BIN)/python -m compileall -qq -j0 .venv/lib || true
	@touch $@
