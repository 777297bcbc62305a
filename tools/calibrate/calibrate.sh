#!/usr/bin/env bash
# usage: calibrate.sh JUDGE > runner/model/CARD.c
# Measures this machine's GPU for the emulator's timing model. Nothing else should be using it.
set -euo pipefail

judge=${1:?usage: calibrate.sh JUDGE}
here=$(dirname "${BASH_SOURCE[0]}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

nvcc -O3 -std=c++17 -arch=native -o "$folder/calibrate" "$here/calibrate.cu"
"$judge" test "$here/read-back.cu" --problems "$here" --device gpu --json |
    python3 -c 'import json, sys; print(*(one["median_us"] for one in json.load(sys.stdin)["timings"]))' |
    xargs "$folder/calibrate"
