#!/usr/bin/env bash
# Packs an installed kingest with the two libraries that a fresh machine may lack. Unpacked
# anywhere on the same system release, it runs with no build and no apt-get.
#
# Usage: packaging/pack.sh PREFIX TAR_GZ
set -euo pipefail

prefix=${1:?usage: pack.sh PREFIX TAR_GZ} archive=${2:?usage: pack.sh PREFIX TAR_GZ}
extras=$(mktemp -d)
trap 'rm -rf "$extras"' EXIT
mkdir -p "$extras/lib/kingest" "$(dirname "$archive")"
ldd "$prefix/bin/kingest" | sed -En 's/^\s*lib(cjson|isal)\S* => (.*) \(.*/\2/p' |
    xargs -d '\n' cp -t "$extras/lib/kingest"
tar -czf "$archive.new" -C "$prefix" bin/kingest share/kingest -C "$extras" lib/kingest
mv "$archive.new" "$archive"
