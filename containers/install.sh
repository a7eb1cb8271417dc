#!/bin/sh
# Install the pip packages of a file in envs/. An image holds no code of proxygap itself.
set -eu
python3 -m venv /opt/env
sed -n 's/^      - //p' /opt/env.yaml > /opt/requirements.txt
PROXYGAP_ROOT=file:///opt /opt/env/bin/pip install --quiet --no-cache-dir --requirement /opt/requirements.txt
