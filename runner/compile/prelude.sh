#!/bin/sh
# usage: prelude.sh PASSES
# nvcc gives the host compiler a megabyte of CUDA's and C++'s declarations before a file's own
# code. This takes them from an empty entry.cu, and leaves:
#
#     prelude.h        those declarations
#     prelude.h.gch    the same, precompiled
#     prelude-start    the lines of it whose effect a precompiled header does not keep
#
# After a failure prelude.h is as it was.
set -e

# shellcheck source=/dev/null
. "$1"

printf _00000000_8_entry_cu_00000000 >entry.module_id
preprocess_host
split_host

# They end with a blank line, and then the kernels' stubs are included.
sed '/^# 1 "entry.cudafe1.stub.c"/,$d' entry.cudafe1.cpp | sed '$d' >declarations
sed -n '1p; /^#pragma GCC diagnostic/p' declarations >prelude-start
cat declarations >entry.cudafe1.cpp
precompile_host

mv entry.o prelude.h.gch
mv declarations prelude.h
