# Versions come from the lock file. The Snakefile sets PROXYGAP_ROOT to the checkout's URI.
# Snakemake rebuilds an environment when its file changes, so `make lock` updates the next line.
# lock: 84fcda67b3356805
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
      - latex2sympy2-extended
      - math-verify
      - matplotlib
      - numpy
      - openai
      - pandas
      - psutil
      - pyarrow
      - pydantic
      - pyseccomp
      - pyyaml
      - rich
      - rocrate
      - rouge-score
      - scipy
      - snowballstemmer
      - spacy
      - spacy-curated-transformers
      - torch
      - transformers
      - yasbd-lib
