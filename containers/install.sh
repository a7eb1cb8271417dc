#!/bin/sh
# Install the pip packages of a file in envs/. An image holds no code of proxygap itself.
set -eu
python3 -m venv /opt/env
/opt/env/bin/pip install --quiet --no-cache-dir uv
sed -n 's/^      - \([a-z]\)/\1/p' /opt/env.yaml > /opt/requirements.txt
# Compiled now, since a job cannot write to its image.
/opt/env/bin/uv pip install --quiet --no-cache --compile-bytecode --python /opt/env/bin/python \
    --constraint /opt/*.lock --requirement /opt/requirements.txt
