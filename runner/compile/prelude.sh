#!/bin/sh
# usage: prelude.sh PASSES
# Before a file's own code, nvcc's passes read a megabyte of CUDA's and C++'s declarations. This
# does what it can of that once, on an empty entry.cu, and leaves:
#
#     prelude-SIDE.ii       those declarations, preprocessed for the host or the device
#     prelude-SIDE-macros   the directives that leave the preprocessor as they do
#     prelude.h             what the host compiler gets of them
#     prelude.h.gch         the same, precompiled
#     prelude-start         the lines of it whose effect a precompiled header does not keep
#
# Each .ii file and prelude.h stays as it was unless the files that go with it are sound.
set -e

# shellcheck source=/dev/null
. "$1"

# usage: save_preprocessed SIDE OUTPUT
save_preprocessed() {
    "preprocess_$1" -dD
    sed -n '/cuda_runtime\.h" 1$/,$p' "$2" | grep -E '^#( |define |undef )' |
        sed -E 's/^(# [0-9]+ ".*") [12]/\1/' >"prelude-$1-macros"
    sed -nE 's/^# 1 "(\/.*)" 1.*/\1/p' "$2" | sort -u >headers

    # Whether a folder's headers count as the system's is settled by the first that includes a
    # neighbour. This one does nothing else, and settles it as cuda_runtime.h would have.
    printf '# 1 "prelude"\n#include <builtin_types.h>\n' >>"prelude-$1-macros"

    "preprocess_$1" -dM
    sort "$2" >expected-macros
    "preprocess_$1" -dM -imacros "prelude-$1-macros"
    sort "$2" >found-macros

    # No macro remembers a header that has `#pragma once`, so it could be read twice.
    tr '\n' '\0' <headers | xargs -0 cat >all-headers
    "preprocess_$1"
    if cmp -s expected-macros found-macros && [ "$(tail -n 1 "$2")" = '# 1 "entry.cu"' ] &&
        ! grep -qE '^\s*#\s*pragma\s+once' all-headers; then
        cat "$2" >"prelude-$1.new"
        mv "prelude-$1.new" "prelude-$1.ii"
    fi
}

precompile() {
    printf _00000000_8_entry_cu_00000000 >entry.module_id
    split_host

    # The declarations end with a blank line, and then the kernels' stubs are included.
    sed '/^# 1 "entry.cudafe1.stub.c"/,$d' entry.cudafe1.cpp | sed '$d' >declarations
    sed -n '1p; /^#pragma GCC diagnostic/p' declarations >prelude-start
    cat declarations >entry.cudafe1.cpp
    precompile_host

    mv entry.o prelude.h.gch
    mv declarations prelude.h
}

save_preprocessed device entry.cpp1.ii
save_preprocessed host entry.cpp4.ii
precompile
