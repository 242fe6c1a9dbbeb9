#!/usr/bin/env bash
# Installs the libraries, builds and installs kingest, and ingests SRC or else a generated sample.
#
# Usage: packaging/quickstart.sh [SRC [FLAG...]]
#
# PREFIX says where to install; by default /usr/local.
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

prefix=${PREFIX:-/usr/local}

install_kingest() {
    local install=(cmake --install "$TOOLS/build/release" --prefix "$prefix")
    say "Installing $prefix/bin/kingest"
    if ((EUID != 0)) && mkdir -p "$prefix/bin" 2>/dev/null && [[ -w $prefix/bin ]]; then
        quietly "${install[@]}"
    else
        quietly as_root "${install[@]}"
        quietly as_root /sbin/ldconfig
    fi
}

build_release
install_kingest
if (($# == 0)); then
    install_packages zip
    sample=$TOOLS/sample-competition.zip
    say "Generating a sample competition"
    "$ROOT/packaging/sample.sh" "$sample"
    set -- "$sample"
fi
say "kingest ingest $*"
exec "$prefix/bin/kingest" ingest "$@"
