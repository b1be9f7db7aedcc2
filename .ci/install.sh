#!/usr/bin/env bash
# Builds a wheel from the git URL of this checkout, and uses it far from the checkout.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 -m venv venv
venv/bin/pip wheel --quiet --no-deps "git+file://$root"
venv/bin/pip install --quiet --no-compile ./loraicn-*.whl
venv/bin/loraicn new study
venv/bin/loraicn run study/omnetpp.ini -o results --set '*.numItems=100'
venv/bin/loraicn report results
grep -q 'Runs: 48 ok' results/report.html
