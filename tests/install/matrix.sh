#!/usr/bin/env bash
# usage: tests/install/matrix.sh NVCC...
# Tries every way to install the judge, with each nvcc, with user namespaces allowed and denied.
# The clone is of what is committed here, or of JUDGE_CLONE_URL.
set -euo pipefail

if (($# == 0)); then
    echo "usage: $0 NVCC..." >&2
    exit 2
fi

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
JUDGE_MATRIX_NVCCS=$(realpath -e "$@")
export JUDGE_MATRIX_NVCCS

# In one process, so that each install is made once.
exec "$root/dev" test -n 0 -v -rs tests/e2e/test_install.py
