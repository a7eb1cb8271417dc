VERSION := $(shell cat .python-version)
PYTHON ?= $(if $(shell command -v python$(VERSION)),python$(VERSION),python3)
CORES ?= all
TARGET ?= all
IMAGES ?= light models
NEEDED_DATA = $(or $(DATA),$(error set DATA to the folder of data that docs/measurements.md describes))
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint requirements.lock
COMPILE := $(BIN)/uv pip compile pyproject.toml --python-version $(VERSION) $(UPGRADE) --no-header --no-annotate --quiet

# Packages are installed uncompiled, which is quicker. Python compiles what a run imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint setup lock images bench bench-models bench-commands bench-fuzz

run: .venv/has-models
	$(BIN)/proxygap run $(TARGET) --cores $(CORES) $(if $(CONFIG),--configfile "$(CONFIG)")

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint

bench: bench-models bench-commands bench-fuzz

bench-models: setup
	$(BIN)/python benchmarks/study_speed.py "$(NEEDED_DATA)/summaries"
	$(BIN)/python benchmarks/large_speed.py "$(DATA)/summaries"

bench-commands: setup
	$(BIN)/python benchmarks/scaling.py "$(NEEDED_DATA)"

bench-fuzz: setup
	$(BIN)/python benchmarks/fuzz_speed.py "$(NEEDED_DATA)/rewards"
	$(BIN)/python benchmarks/planted_bugs.py "$(DATA)/rewards"
	$(BIN)/python benchmarks/reward_peers.py "$(DATA)/rewards"
	$(BIN)/python benchmarks/reward_soak.py

setup: .venv/has-tools

lock: .venv/has-uv
	$(COMPILE) --extra models --extra slurm --extra spacy --extra dev --universal --output-file requirements.lock
	$(COMPILE) --extra vllm --python-platform x86_64-manylinux_2_35 --output-file requirements-vllm.lock
	for file in envs/*.yaml; do \
		hash=$$(sha256sum $$(grep -o 'requirements.*lock' $$file) | cut -c1-16); \
		sed -i "s/^# lock: .*/# lock: $$hash/" $$file; \
	done

images: .venv/has-models
	$(BIN)/python -m proxygap.plan.images $(IMAGES)

.venv/has-uv: .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Python $(VERSION) is needed: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock uv
	@touch $@

# Without a GPU, look for torch's CPU build. If it is out of reach, the next step takes the usual one.
.venv/has-torch: requirements.lock .venv/has-uv
	@echo "Installing into .venv"
	@nvidia-smi -L >/dev/null 2>&1 \
		|| UV_HTTP_RETRIES=0 $(INSTALL) --no-deps --torch-backend cpu torch 2>/dev/null \
		|| echo "No CPU build of torch is within reach; taking the usual one"
	@touch $@

.venv/has-models: pyproject.toml .venv/has-torch
	$(INSTALL) --editable '.[models,slurm]'
	@touch $@

.venv/has-tools: .venv/has-models
	$(INSTALL) --editable '.[models,slurm,spacy,dev]'
	@touch $@
