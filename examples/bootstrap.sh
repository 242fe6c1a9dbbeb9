#!/usr/bin/env bash
# Starts a folder for a competition. It is safe to run again: tables that are up to date are not
# downloaded twice, and your edits to schema.json are kept and applied.
#
# Usage: bootstrap.sh COMPETITION FOLDER
set -euo pipefail

competition=${1-} folder=${2:?usage: bootstrap.sh COMPETITION FOLDER}
mkdir -p "$folder"
cd "$folder"

[[ -f .gitignore ]] || echo /data/ >.gitignore
[[ -f schema.json ]] || kingest schema -c "$competition" -o schema.json --quiet >/dev/null

code=0
kingest ingest -c "$competition" --schema schema.json -o data || code=$?
case $code in
0) ;;
7) echo "Some rows were set aside: see $PWD/data/rejected/" >&2 ;;
*) exit "$code" ;;
esac
echo "Ready. Open $PWD/data/report.html"
