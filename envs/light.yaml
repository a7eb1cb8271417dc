# Versions come from the lock file. The Snakefile sets PROXYGAP_ROOT to the checkout's URI.
# Snakemake rebuilds an environment when its file changes, so `make lock` updates the next line.
# lock: e900e54595b0370a
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint ${PROXYGAP_ROOT}/requirements.lock
      - huggingface-hub
      - jinja2
      - jsonlines
      - jsonschema
      - numpy
      - pandas
      - pyarrow
      - pydantic
      - rich
      - rocrate
      - scipy
      - yasbd-lib
