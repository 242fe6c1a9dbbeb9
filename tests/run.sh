#!/usr/bin/env bash
# Installs what the tests need and runs them. docs/development.md describes the parts.
#
# Usage: tests/run.sh [PART...] [-- PYTEST_ARGUMENT...]
set -euo pipefail
# shellcheck source=tests/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

USUAL_PARTS=(lint unit e2e sanitize zlib tidy quickstart)
OPTIONAL_PARTS=(arm64 long)

sources() {
    find cmd include libingest packaging tests .ci -type f \( "$@" \) | sort
}

# variant NAME [TARGET...] builds .tools/build/NAME with the unit tests.
variant() {
    local options=(-DKINGEST_WERROR=ON)
    case $1 in
    sanitize) options=(-DKINGEST_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1) ;;
    zlib) options+=(-DKINGEST_ISAL=OFF) ;;
    arm64)
        options+=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
            -DCMAKE_SYSROOT="$TOOLS/arm64" -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64)
        ;;
    esac
    install_packages "${BUILD_PACKAGES[@]}" libcmocka-dev
    configure "$1" -DKINGEST_TESTS=ON "${options[@]}"
    build "$@"
}

run_units() {
    variant "$1"
    ctest --test-dir "$TOOLS/build/$1" -j "$(nproc)" --output-on-failure --no-tests=error
}

install_nginx() {
    command -v nginx >/dev/null && return
    install_packages nginx
    # The package starts a server on port 80. The tests start their own, on loopback.
    [[ ! -d /run/systemd/system ]] || quietly as_root systemctl disable --now nginx
}

# run_pytest VARIANT MARKS
run_pytest() {
    install_packages bzip2 chromium curl default-jre-headless fish openssl p7zip-full strace time \
        unzip xz-utils zip zsh zstd
    install_nginx
    find_python
    variant "$1" kingest
    KINGEST_BINARY=$TOOLS/build/$1/kingest "$PYTHON" -m pytest -q -n "$(nproc)" -m "$2" \
        "${pytest_args[@]}"
}

part_lint() {
    install_packages clang-format shellcheck
    find_python
    sources -name '*.[ch]' | xargs clang-format --dry-run --Werror
    sources -name '*.sh' -o -path .ci/run | xargs shellcheck -x
    "$PYTHON" -m ruff check .
    "$PYTHON" -m ruff format --check .
    "$PYTHON" -m mypy
}

part_unit() {
    run_units strict
}

part_e2e() {
    run_pytest strict 'not long'
}

part_long() {
    run_pytest strict long
}

part_sanitize() {
    run_units sanitize
    run_pytest sanitize 'not long and not once'
}

part_zlib() {
    run_units zlib
}

part_tidy() {
    install_packages clang-tidy
    variant strict build.ninja
    local log=$TOOLS/clang-tidy.log
    sources -name '*.c' | xargs -n 4 -P "$(nproc)" clang-tidy -p "$TOOLS/build/strict" --quiet \
        2>"$log" || die "clang-tidy failed; see above and $log"
}

part_quickstart() {
    local folder=$TOOLS/quickstart
    rm -rf "$folder"
    mkdir -p "$folder"
    (cd "$folder" && PREFIX=$folder "$ROOT/packaging/quickstart.sh")
    test -s "$folder"/*-parquet/train/part-00000.parquet
}

part_arm64() {
    local system=$TOOLS/arm64 packages=("${LIBRARY_PACKAGES[@]}" libcmocka-dev)
    install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user mmdebstrap
    if [[ ! -d $system ]]; then
        say "Unpacking Debian's arm64 libraries in $system"
        rm -rf "$system.new"
        quietly mmdebstrap --mode=chrootless --variant=extract --architectures=arm64 \
            --include="${packages[*]}" bookworm "$system.new"
        find "$system.new" -lname '/*' -printf '%l\0%p\0' |
            while read -rd '' target && read -rd '' link; do
                ln -sfnr "$system.new$target" "$link"
            done
        mv "$system.new" "$system"
    fi
    export QEMU_LD_PREFIX=$system PKG_CONFIG_SYSROOT_DIR=$system
    export PKG_CONFIG_LIBDIR=$system/usr/lib/aarch64-linux-gnu/pkgconfig
    run_units arm64
}

parts=()
while (($#)) && [[ $1 != -- ]]; do
    [[ $(type -t "part_$1") == function ]] ||
        die "no part '$1'; choose from: ${USUAL_PARTS[*]} ${OPTIONAL_PARTS[*]}"
    parts+=("$1")
    shift
done
pytest_args=("${@:2}")
((${#parts[@]})) || parts=("${USUAL_PARTS[@]}")

cd "$ROOT"
export PATH=$PATH:/usr/sbin
failed=()
# Each part runs in a shell of its own, so that its first error stops it and no other.
set +e
for part in "${parts[@]}"; do
    say "Part $part"
    started=$SECONDS
    (
        set -e
        "part_$part"
    )
    status=$?
    ((status == 0)) || failed+=("$part")
    say "Part $part took $((SECONDS - started)) s"
done
((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
say "Every part passed in $SECONDS s: ${parts[*]}"
