#!/usr/bin/env bash
# Builds kingest, installs its peers and runs the benchmarks. See --help.
set -euo pipefail
# shellcheck source=tests/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/../tools.sh"

build_release
install_packages bzip2 curl p7zip-full time unzip xz-utils zip zstd
find_python
PYTHONPATH=$ROOT/tests exec "$PYTHON" -m bench "$@"
