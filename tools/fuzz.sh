#!/usr/bin/env bash
# usage: fuzz.sh BUILD_FOLDER [LIBFUZZER OPTIONS]
# Fuzzes the readers of PTX and of a guest's commands. Without options, it is a short pass from a
# fixed seed. What it learns stays in BUILD_FOLDER/corpus, and any input that fails in BUILD_FOLDER.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$1"
shift

meson compile fuzz-seeds fuzz-commands fuzz-ptx >&2
mkdir -p corpus/commands corpus/ptx
(cd corpus/commands && ../../tests/fuzz/fuzz-seeds)
cp "$root"/tests/unit/emulator/*.ptx "$root"/tests/fuzz/*.ptx corpus/ptx/

# fuzz NAME RUNS [OPTIONS]
fuzz() {
    local name=$1 options=(-seed=1 "-runs=$2")
    shift 2
    (($# == 0)) || options=("$@")

    # A module may have 1 GiB of variables.
    if ! "tests/fuzz/fuzz-$name" -timeout=20 -rss_limit_mb=4096 "${options[@]}" "corpus/$name" \
        >"$name.log" 2>&1; then
        tail -n 60 "$name.log"
        return 1
    fi
    echo "fuzz: $name: $(grep DONE "$name.log")"
}

fuzz commands 50000 "$@"
fuzz ptx 20000 "$@"
