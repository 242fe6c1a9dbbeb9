#!/usr/bin/env bash
# Builds the .deb for this system's release, in FOLDER or else the current one.
#
# Usage: packaging/deb.sh [FOLDER]
set -euo pipefail
# shellcheck source=packaging/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

folder=${1:-.}
# shellcheck source=/dev/null
system=$(source /etc/os-release && echo "$ID${VERSION_ID-}")
install_packages "${BUILD_PACKAGES[@]}" dpkg-dev file
build_release
rm -rf "$TOOLS/deb"
quietly cpack --config "$TOOLS/build/release/CPackConfig.cmake" -B "$TOOLS/deb" \
    -D CPACK_DEBIAN_PACKAGE_RELEASE="1+$system"
mkdir -p "$folder"
cp -v "$TOOLS"/deb/*.deb "$folder"
