#!/usr/bin/env bash
# Usage: csmith.sh ROOT SEED...
# Runs Csmith's programs on Acorn ($ACORN_PLUGIN) and on i386, and compares.
set -euo pipefail
root=$1
runtime=$root/test/Inputs/runtime
for seed in "${@:2}"; do
  csmith --seed "$seed" -o program.c
  "$root/scripts/run-on" --timeout=5 i386 -w -I/usr/include/csmith program.c >once
  for level in -O0 -O2; do
    "$root/examples/acorn/test/Inputs/acorn-run" program.c "$level" -w -I/usr/include/csmith \
      -isystem "$runtime/include" -include "$runtime/libc.c" >twice
    cat once once | diff - twice
  done
done
