# Pushing a tag such as v0.1.0 builds a .deb on each system, and attaches them to a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  deb:
    strategy:
      matrix:
        image: ["ubuntu:22.04", "ubuntu:24.04", "debian:12"]
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - name: Build the package
        run: packaging/deb.sh dist
      - name: Install it, and ingest the sample
        run: |
          apt-get install -y ./dist/*.deb zip
          test "$(kingest --version | sed -n 1p)" = "kingest ${GITHUB_REF_NAME#v}"
          packaging/sample.sh parcels.zip
          kingest ingest parcels.zip -o data
          kingest verify data
      - uses: actions/upload-artifact@v4
        with:
          name: deb-${{ strategy.job-index }}
          path: dist/*.deb

  publish:
    needs: deb
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.deb > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.deb SHA256SUMS
