#!/usr/bin/env bash
# Checks that a 64-bit Pi needs no compiler: every pinned dependency, the hall's and the build's included, has a wheel.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Each system's Python, and the minor version of its glibc.
for system in 3.11:36 3.13:41; do
    python=${system%:*} platforms=(--platform manylinux2014_aarch64)
    for minor in $(seq 17 "${system#*:}"); do
        platforms+=(--platform "manylinux_2_${minor}_aarch64")
    done
    "${PYTHON:-python3}" -m pip download -q --only-binary :all: --python-version "$python" "${platforms[@]}" \
        --dest "$scratch/$python" -r requirements.txt -c requirements-dev.txt redis hatchling async-timeout
    wheels=("$scratch/$python"/*.whl)
    echo "Python $python: ${#wheels[@]} wheels, of which these are compiled:"
    basename -a "$scratch/$python"/*aarch64*.whl | sed 's/^/  /'
done
