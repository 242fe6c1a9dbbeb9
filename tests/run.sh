#!/usr/bin/env bash
# Installs what the tests need and runs them. docs/development.md describes the parts.
#
# Usage: tests/run.sh [PART...] [-- PYTEST_ARGUMENT...]
set -euo pipefail
# shellcheck source=tests/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

TESTING_PARTS=(unit e2e sanitize)
CHECKING_PARTS=(lint tidy)
USUAL_PARTS=("${TESTING_PARTS[@]}" "${CHECKING_PARTS[@]}")
OPTIONAL_PARTS=(clang arm64 oldest thread long)

UNIT_PACKAGES=("${BUILD_PACKAGES[@]}" ccache libcmocka-dev)
LINT_PACKAGES=(clang-format shellcheck)
E2E_PACKAGES=(bzip2 chromium curl default-jre-headless dpkg-dev file fish git groff-base jq openssl
    p7zip-full parallel strace time unzip xz-utils zip zsh zstd)

sources() {
    find cmd completions examples include libingest packaging tests .ci -type f \( "$@" \) \
        -not -path 'tests/fuzz/corpus/*' | sort
}

# prepare NAME configures .tools/build/NAME with the unit tests. The tests that install kingest
# compile as `strict` does, so ccache has their objects ready.
prepare() {
    local flags=-Werror options=()
    case $1 in
    sanitize) flags='-O1 -g1' options=(-DKINGEST_SANITIZE=ON -DCMAKE_BUILD_TYPE=None) ;;
    thread) flags='-O1 -fsanitize=thread' options=(-DCMAKE_BUILD_TYPE=Debug) ;;
    clang) options=(-DCMAKE_C_COMPILER=clang -DKINGEST_ISAL=OFF) ;;
    oldest) options=(-DCMAKE_C_COMPILER=gcc-11 -DCMAKE_PREFIX_PATH="$TOOLS/oldest") ;;
    arm64)
        options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc
            -DCMAKE_SYSROOT="$TOOLS/arm64" -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64)
        ;;
    esac
    install_packages "${UNIT_PACKAGES[@]}"
    configure "$1" -DKINGEST_TESTS=ON -DCMAKE_C_COMPILER_LAUNCHER=ccache \
        -DCMAKE_C_FLAGS="$flags" "${options[@]}"
}

run_units() {
    prepare "$1"
    build "$1"
    ctest --test-dir "$TOOLS/build/$1" -j "$(nproc)" --output-on-failure --no-tests=error
}

install_nginx() {
    command -v nginx >/dev/null && return
    install_packages nginx
    # The package starts a server on port 80. The tests start their own, on loopback.
    [[ ! -d /run/systemd/system ]] || quietly as_root systemctl disable --now nginx
}

# run_pytest VARIANT MARKS [OPTION...]
run_pytest() {
    install_packages "${E2E_PACKAGES[@]}"
    install_nginx
    find_python
    prepare "$1"
    build "$1"
    KINGEST_BINARY=$TOOLS/build/$1/kingest "$PYTHON" -m pytest -q -n "$(nproc)" \
        --dist loadgroup -m "$2" "${@:3}" "${pytest_args[@]}"
}

part_lint() {
    install_packages "${LINT_PACKAGES[@]}"
    find_python
    sources -name '*.[ch]' | xargs clang-format --dry-run --Werror
    sources -name '*.sh' -o -name '*.bash' -o -path .ci/run | xargs shellcheck -x
    "$PYTHON" -m ruff check .
    "$PYTHON" -m ruff format --check .
    "$PYTHON" -m mypy
    "${PYTHON%/*}/actionlint" .github/workflows/*.yml
}

part_unit() {
    run_units strict
}

part_e2e() {
    run_pytest strict 'not long'
}

part_long() {
    run_pytest strict long
    run_pytest sanitize 'not long and not once'
    "$TOOLS/build/strict/tests/faults/test_faults" --every-call
}

part_sanitize() {
    run_units sanitize
    run_pytest sanitize 'not long and not once' --most-cases=3
}

part_thread() {
    run_units thread
    run_pytest thread 'not long and not once'
}

part_clang() {
    install_packages clang
    run_units clang
}

part_tidy() {
    install_packages clang-tidy
    prepare tidy
    local log=$TOOLS/clang-tidy.log
    sources -name '*.c' -not -path 'examples/*' |
        xargs -n 4 -P "$(nproc)" clang-tidy -p "$TOOLS/build/tidy" --quiet 2>"$log" ||
        die "clang-tidy failed; see above and $log"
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

# The versions of Ubuntu 22.04, or the nearest that conda-forge has.
part_oldest() {
    install_packages gcc-11
    [[ -d $TOOLS/oldest ]] ||
        from_conda_forge "$TOOLS/oldest" isa-l=2.30 libarchive=3.5 libcurl=7.82 zstd=1.4.8
    rm -f "$TOOLS/oldest/include/iconv.h" # it would hide the C library's
    [[ -d $TOOLS/oldest-cmake ]] || from_conda_forge "$TOOLS/oldest-cmake" cmake=3.22
    PATH=$TOOLS/oldest-cmake/bin:$PATH
    run_units oldest
    "$TOOLS/build/oldest/kingest" --version | grep -x 'libcurl 7.82.0'
    objdump -T "$TOOLS/build/oldest/kingest" | (! grep -E 'GLIBC_2\.(3[6-9]|[4-9][0-9])')
    run_pytest oldest 'not long and not once'
}

# Downloads wait on the network, so on a new machine the builds go on beside them. A step that
# fails here is tried again, and reported, by the part that needs it.
get_ready() {
    install_packages "${UNIT_PACKAGES[@]}"
    find_python &
    {
        install_packages "${LINT_PACKAGES[@]}" "${E2E_PACKAGES[@]}" clang-tidy
        install_nginx
    } &
    for variant in strict sanitize; do
        (prepare $variant && build $variant) || true
    done
    wait
}

# Each part runs in a shell of its own, so that its first error stops it and no other.
run_parts() {
    set +e
    for part; do
        say "Part $part"
        started=$SECONDS
        (
            set -e
            "part_$part"
        )
        status=$?
        ((status == 0)) || printf ' %s' "$part" >>"$failures"
        say "Part $part took $((SECONDS - started)) s"
    done
}

# The tests often wait, on servers and on the disk. The checks use the processor meanwhile.
run_usual_parts() {
    get_ready
    {
        renice 19 "$BASHPID" >/dev/null
        run_parts "${CHECKING_PARTS[@]}"
    } &>"$TOOLS/checks.log" &
    run_parts "${TESTING_PARTS[@]}"
    wait $! || printf ' checks' >>"$failures"
    cat "$TOOLS/checks.log"
}

parts=()
while (($#)) && [[ $1 != -- ]]; do
    [[ $(type -t "part_$1") == function ]] ||
        die "no part '$1'; choose from: ${USUAL_PARTS[*]} ${OPTIONAL_PARTS[*]}"
    parts+=("$1")
    shift
done
pytest_args=("${@:2}")

cd "$ROOT"
export PATH=$PATH:/usr/sbin
export CCACHE_DIR=$TOOLS/ccache CCACHE_BASEDIR=$ROOT CCACHE_SLOPPINESS=locale
mkdir -p "$TOOLS"
failures=$TOOLS/failures
: >"$failures"
if ((${#parts[@]})); then
    run_parts "${parts[@]}"
else
    run_usual_parts
fi
[[ ! -s $failures ]] || die "failed:$(<"$failures")"
say "Every part passed in $SECONDS s: ${parts[*]:-${USUAL_PARTS[*]}}"
