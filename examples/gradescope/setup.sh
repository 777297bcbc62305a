#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. Choose a base image of
# Ubuntu 24.04 or later, whose nvcc is new enough, or one that has a CUDA toolkit already.
set -euo pipefail

root=${AUTOGRADER_ROOT:-/autograder}
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$root/cache}

mkdir -p "$root/judge"
tar -xzf "$root"/source/judge-*.tar.gz -C "$root/judge" --strip-components=1
judge=$root/judge/bin/judge

# If the second doctor finds a fault too, the build fails with its advice.
if ! "$judge" doctor; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        g++ nvidia-cuda-toolkit
    "$judge" doctor
fi

# A broken problem should fail now, and not for each student.
shopt -s nullglob
for problem in "$root"/source/problems/*.{yaml,yml}; do
    "$judge" problem check "$problem"
done
