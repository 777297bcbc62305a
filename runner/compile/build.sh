#!/bin/sh
# usage: build.sh PASSES LINK_COMMAND...
# Compiles entry.cu as nvcc would and links it, but runs the independent passes side by side:
#
#     preprocess_host ─── split_host ─────┬─ compile_host ── link
#     preprocess_device ─ compile_device ─┴─ assemble
#
# The file PASSES defines those functions; see passes.h. Messages come out in one order, and end
# with those of the first pass that failed. The linker's go to link.log, and its failure is exit
# status 2. The file `streams` holds 0 if the host code cannot create one.

# shellcheck source=/dev/null
. "$1"

# The prelude was made with the usual passes, and suits no others.
case $1 in
*/passes.sh) prelude=${1%/*}/prelude ;;
*) prelude=/dev/null/none ;;
esac
shift

# Waits for a background pass, and shows its log.
finish() {
    wait "$1"
    status=$?
    cat "$2"
    return $status
}

# usage: preprocess_quickly SIDE OUTPUT
# Takes CUDA's own headers as prelude.sh has preprocessed them. If that gives any message, the
# usual way is taken, which words it better.
preprocess_quickly() {
    if [ -s "$prelude-$1.ii" ] &&
        "preprocess_$1" -imacros "$prelude-$1-macros" >"$2.log" 2>&1 && [ ! -s "$2.log" ] &&
        sed '1,/^# 1 "entry.cu"$/d' "$2" >"$2.rest"; then
        cat "$prelude-$1.ii" "$2.rest" >"$2"
    else
        "preprocess_$1"
    fi
}

# If the host's code begins with exactly the declarations that prelude.sh has precompiled, the
# compiler is spared reading them.
compile_host_quickly() {
    if [ -s "$prelude.h" ] && size=$(wc -c <"$prelude.h") &&
        cmp -s -n "$size" "$prelude.h" entry.cudafe1.cpp 2>/dev/null &&
        tail -c "+$((size + 1))" entry.cudafe1.cpp | cat "$prelude-start" - >entry.rest.cpp; then
        mv entry.rest.cpp entry.cudafe1.cpp && compile_host -include "$prelude.h"
    else
        compile_host
    fi
}

# nvcc has one front end pass this to the other. It names kernels that have internal linkage.
printf _00000000_8_entry_cu_00000000 >entry.module_id

# The executor loads the device code itself, so the host's pass need not wait to embed it.
echo 'static const int __fatDeviceText = 0;' >entry.fatbin.c

{ preprocess_quickly device entry.cpp1.ii && compile_device; } >device.log 2>&1 &
device=$!
preprocess_quickly host entry.cpp4.ii && split_host && finish $device device.log || exit 1

assemble >assemble.log 2>&1 &
assembler=$!
compile_host_quickly >host.log 2>&1
compiled=$?
[ $compiled = 0 ] && "$@" >link.log 2>&1
linked=$?
grep -c cudaStreamCreate entry.o >streams 2>/dev/null

finish $assembler assemble.log || exit 1
cat host.log
[ $compiled = 0 ] || exit 1
[ $linked = 0 ] || exit 2
