# shellcheck shell=bash
# What the set-up scripts share, on Debian and Ubuntu. Source it.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=$ROOT/.tools
LIBRARY_PACKAGES=(libc6-dev libcurl4-openssl-dev libarchive-dev libcjson-dev zlib1g-dev libzstd-dev
    libisal-dev)
BUILD_PACKAGES=(gcc cmake ninja-build pkg-config ca-certificates "${LIBRARY_PACKAGES[@]}")

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo; run this as root: $*"
    fi
}

# Shows a command's output only if it fails. Standard input is left for kingest.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) || {
        printf '%s\n' "$output" >&2
        die "failed: $*"
    }
}

# Needs neither root nor the network when every package is there.
install_packages() {
    command -v apt-get >/dev/null || die "this needs apt-get; elsewhere, install the likes of: $*"
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    # One broken third-party list fails the update, though the lists that matter are fresh.
    as_root apt-get -qq update </dev/null >&2 || true
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -o DPkg::Lock::Timeout=300 install -y --no-install-recommends "${missing[@]}"
}

# configure NAME [CMAKE_OPTION...] prepares .tools/build/NAME.
configure() {
    local generator='Unix Makefiles'
    ! command -v ninja >/dev/null || generator=Ninja
    CMAKE_GENERATOR=$generator quietly cmake -S "$ROOT" -B "$TOOLS/build/$1" "${@:2}"
}

# build NAME [TARGET...]
build() {
    say "Building ($1)"
    quietly cmake --build "$TOOLS/build/$1" --parallel "$(nproc)" -- "${@:2}"
}

can_build() {
    {
        command -v cmake && command -v "${CC:-cc}" && command -v ninja make &&
            pkg-config --exists libcurl libarchive libcjson zlib libzstd
    } &>/dev/null
}

# Needs no root where the tools and the five libraries are there.
build_release() {
    if ! can_build; then
        install_packages "${BUILD_PACKAGES[@]}"
    elif ! pkg-config --exists libisal; then
        { ((EUID == 0)) && (install_packages libisal-dev); } ||
            say "Building without ISA-L (libisal-dev), which unzips faster than zlib"
    fi
    configure release
    build release
}
