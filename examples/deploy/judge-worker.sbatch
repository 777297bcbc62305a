#!/bin/sh
# Lends a cluster's GPUs to a judge for some hours: sbatch judge-worker.sbatch worker.yaml
#
# Five minutes before the end, Slurm signals this script alone, and the worker drains.
# `scancel --batch --signal=TERM JOB` does the same at any time.
#SBATCH --job-name=judge-worker
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=8
#SBATCH --mem=32G
#SBATCH --time=04:00:00
#SBATCH --signal=B:TERM@300
set -eu

# Compiles are quicker on the node's own disk than in a shared home folder.
XDG_CACHE_HOME="${TMPDIR:-/tmp}/judge-cache-$(id -u)"
export XDG_CACHE_HOME

exec judge worker --config "${1:?name the config file of the worker}"
