#!/usr/bin/env bash
# Installs kingest as install.sh does, and ingests SRC or else a generated sample.
#
# Usage: packaging/quickstart.sh [SRC [FLAG...]]
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

"$ROOT/packaging/install.sh"
if (($# == 0)); then
    command -v zip >/dev/null || install_packages zip
    say "Generating a sample competition"
    "$ROOT/packaging/sample.sh" "$TOOLS/parcels.zip"
    set -- "$TOOLS/parcels.zip"
fi
say "kingest ingest $*"
exec "$TOOLS/build/release/kingest" ingest "$@"
