#!/usr/bin/env bash
# Runs fuzz targets under libFuzzer, ASan and UBSan, one after another, and stops at a finding.
# What they learn is kept in .tools/fuzz/, where findings go too, with a log of the runs.
#
# Usage: tests/fuzz/run.sh SECONDS [TARGET...]
set -euo pipefail
# shellcheck source=tests/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/../tools.sh"

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || die "usage: tests/fuzz/run.sh SECONDS [TARGET...]"
seconds=$1
shift
seeds=$ROOT/tests/fuzz/corpus
(($#)) || set -- "$seeds"/*
set -- "${@##*/}"

install_packages "${BUILD_PACKAGES[@]}" libcmocka-dev clang libclang-rt-dev
configure fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug -DKINGEST_TESTS=ON \
    -DKINGEST_SANITIZE=ON -DKINGEST_FUZZ=ON '-DCMAKE_C_FLAGS=-O2 -fsanitize=fuzzer-no-link'
build fuzz "${@/#/fuzz_}"

export CMOCKA_TEST_ABORT=1
TIMEFORMAT='%0R s, of which %0U + %0S s on the processor'
for target; do
    kept=$TOOLS/fuzz/$target
    mkdir -p "$kept"
    say "Fuzzing $target for $seconds s"
    took=$({ time "$TOOLS/build/fuzz/tests/fuzz/fuzz_$target" "$kept" "$seeds/$target" \
        -max_total_time="$seconds" -max_len=8192 -timeout=60 -artifact_prefix="$kept-" \
        >"$kept.log" 2>&1; } 2>&1) || die "$target has a finding: see $kept.log"
    echo "$target: $(grep -o '^Done [0-9]* runs' "$kept.log") in $took" |
        tee -a "$TOOLS/fuzz/runs.log"
done
