#!/usr/bin/env bash
# usage: fuzz.sh BUILD_FOLDER [TARGET...] [LIBFUZZER OPTIONS]
# Runs the targets of tests/fuzz, or those that are named. Without options, it is a short pass from
# a fixed seed. With them, what it learns stays in BUILD_FOLDER/corpus for the next time.
# An input that fails is left in BUILD_FOLDER: once it passes, add it to tests/fuzz/inputs/TARGET.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$1"
shift

# How many inputs each target gets in the short pass.
declare -A runs=(
    [address]=20000 [commands]=30000 [expression]=50000 [json]=50000 [messages]=10000 [problem]=5000
    [ptx]=10000 [request]=20000 [roster]=10000 [sass]=10000 [signature]=50000 [source]=30000
    [time]=20000 [zone]=100
)

targets=()
while (($# > 0)) && [[ $1 != -* ]]; do
    if [[ -z ${runs[$1]:-} ]]; then
        echo "fuzz: there is no target $1; there are: ${!runs[*]}" >&2
        exit 2
    fi
    targets+=("$1")
    shift
done
((${#targets[@]} > 0)) || targets=("${!runs[@]}")

# seed NAME FOLDER
seed() {
    mkdir -p "$2"
    [[ ! -d $root/tests/fuzz/inputs/$1 ]] || cp "$root/tests/fuzz/inputs/$1"/* "$2"

    case $1 in
    commands) (cd "$2" && ../../tests/fuzz/fuzz-seeds) ;;
    problem) cp "$root"/problems/*.yaml "$2" ;;
    ptx) cp "$root"/tests/unit/emulator/*.ptx "$root"/tests/fuzz/*.ptx "$2" ;;
    esac
}

# fuzz NAME [OPTIONS]
fuzz() {
    local name=$1 corpus=corpus/$1 options=("${@:2}")

    if ((${#options[@]} == 0)); then
        options=(-seed=1 -reload=0 "-runs=${runs[$name]}")
        corpus=short-pass/$name
        rm -rf "$corpus"
    fi
    seed "$name" "$corpus"

    # A module may have 1 GiB of variables.
    if ! "tests/fuzz/fuzz-$name" -timeout=20 -rss_limit_mb=4096 "-artifact_prefix=$name-" \
        "${options[@]}" "$corpus" >"$name.log" 2>&1; then
        tail -n 60 "$name.log"
        echo "fuzz: $name failed; see $PWD/$name.log"
        return 1
    fi
    echo "fuzz: $name: $(grep DONE "$name.log")"
}

# Not `meson compile`, which does not know a target that was added since the last build.
ninja tests/fuzz/fuzz-seeds "${targets[@]/#/tests/fuzz/fuzz-}" >&2

status=0
for target in "${targets[@]}"; do
    fuzz "$target" "$@" || status=1
done
exit $status
