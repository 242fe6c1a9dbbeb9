#!/usr/bin/env bash
# Builds and installs kingest, from this checkout or from a git URL.
#
# Usage: install.sh [--prefix FOLDER] [GIT_URL [BRANCH_OR_TAG]]
#
# The prefix is by default $PREFIX, or else /usr/local for root and ~/.local for others.
# With a URL, this script needs no other file beside it.
set -euo pipefail

usage() {
    echo "usage: install.sh [--prefix FOLDER] [GIT_URL [BRANCH_OR_TAG]]" >&2
    exit "$1"
}

install_from_git() {
    clone=$(mktemp -d)
    trap 'rm -rf "$clone"' EXIT
    git -c advice.detachedHead=false clone --quiet --depth 1 --no-local ${2:+--branch "$2"} \
        -- "$1" "$clone"
    bash "$clone/packaging/install.sh" --prefix "$prefix"
}

install_from_checkout() {
    # shellcheck source=packaging/common.sh
    source "$(dirname "${BASH_SOURCE[0]:-.}")/common.sh" || usage 2
    build_release
    local install=(cmake --install "$TOOLS/build/release" --prefix "$prefix" --strip)
    if mkdir -p "$prefix/bin" 2>/dev/null && [[ -w $prefix/bin ]]; then
        quietly "${install[@]}"
    else
        quietly as_root "${install[@]}"
    fi
    [[ $prefix != /usr/local ]] || as_root /sbin/ldconfig || say "Run ldconfig before using -lingest"
    say "Installed $prefix/bin/kingest"
    [[ :$PATH: == *":$prefix/bin:"* ]] || say "Add $prefix/bin to your PATH"
}

((EUID == 0)) && prefix=${PREFIX:-/usr/local} || prefix=${PREFIX:-$HOME/.local}
operands=()
while (($#)); do
    case $1 in
    --prefix) prefix=${2:?--prefix needs a folder} && shift ;;
    --prefix=*) prefix=${1#*=} ;;
    -h | --help) usage 0 ;;
    -*) usage 2 ;;
    *) operands+=("$1") ;;
    esac
    shift
done
prefix=$(realpath -ms -- "$prefix")

case ${#operands[@]} in
0) install_from_checkout ;;
1 | 2) install_from_git "${operands[@]}" ;;
*) usage 2 ;;
esac
