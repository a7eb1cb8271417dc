channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - huggingface-hub==2.9.0
      - jinja2==3.1.6
      - jsonlines==4.0.0
      - jsonschema==4.26.0
      - numpy==2.4.6
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - rich==15.0.0
      - scipy==1.17.1
      - yasbd-lib==1.0.4
