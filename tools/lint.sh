#!/usr/bin/env bash
# usage: lint.sh NVCC [--deep]
# Checks formatting, and runs the linters and the type checker. Needs a finished build in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

sources() {
    git ls-files -z -co --exclude-standard "$@"
}

echo "lint: clang-format"
sources '*.c' '*.h' '*.cu' | xargs -0 clang-format --dry-run -Werror

echo "lint: includes"
sources '*.c' '*.h' '*.cu' ':!tests/' ':!tools/' | xargs -0 tools/check_includes.py

echo "lint: shellcheck, flake8, mypy"
sources '*.sh' '*.bash' dev .ci/run | xargs -0 shellcheck -x
sources '*.py' | xargs -0 flake8
sources '*.py' ':!tests/' | xargs -0 mypy --cache-dir build/mypy

echo "lint: eslint, tsc"
sources '*.js' | NODE_PATH=/usr/share/nodejs xargs -0 eslint --format unix
tsc --project web

# These are compiled at run time, so Meson does not know their flags.
echo "lint: the guest's runtime and the exported bridge"
late_sources=(runner/guest/*.c cli/export/bridge.c)
cuda_headers=$("$1" --dryrun -c runner/guest/device.c 2>&1 | sed -n 's/^#\$ INCLUDES="-I\([^"]*\)".*/\1/p')
guest_flags=(-std=gnu11 -D_GNU_SOURCE -I. -isystem "${cuda_headers:-/usr/include}")
gcc -fsyntax-only -Wall -Wextra -Wshadow -Werror "${guest_flags[@]}" "${late_sources[@]}"
clang-tidy --quiet "${late_sources[@]}" -- "${guest_flags[@]}" \
    2> >(grep -v 'warnings\? generated' >&2)

# The analyzer's own budget for a function is 225,000 steps, which takes five times as long.
steps=40000
[[ ${2:-} != --deep ]] || steps=225000

echo "lint: clang-tidy"
sources '*.c' ':!runner/guest/' ':!cli/export/bridge.c' |
    xargs -0 -n 4 -P "$(nproc)" clang-tidy --quiet -p build \
        --extra-arg=-Wno-unknown-warning-option --extra-arg=-Xclang --extra-arg=-analyzer-config \
        --extra-arg=-Xclang "--extra-arg=max-nodes=$steps" \
        2> >(grep -v 'warnings\? generated' >&2)
