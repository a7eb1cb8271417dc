# Versions come from the lock file. The Snakefile sets PROXYGAP_ROOT to the checkout's URI.
# Snakemake rebuilds an environment when its file changes, so `make lock` updates the next line.
# lock: d1f27b6cfdf3b086
channels: [conda-forge]
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint ${PROXYGAP_ROOT}/requirements.lock
      - huggingface-hub
      - jinja2
      - jsonlines
      - jsonschema
      - math-verify
      - numpy
      - pandas
      - psutil
      - pyarrow
      - pydantic
      - pyyaml
      - rich
      - rocrate
      - scipy
      - yasbd-lib
