#!/usr/bin/env bash
# Writes a small made-up competition, laid out as Kaggle's are: predict which parcels come late.
#
# Usage: packaging/sample.sh ZIP
set -euo pipefail

archive=$(realpath "${1:?usage: sample.sh ZIP}")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

LC_ALL=C awk '
function pick(choices,    items, count) {
    count = split(choices, items, "|")
    return items[1 + int(count * rand() ^ 2)]
}
BEGIN {
    srand(1)
    names = "parcel_id,sent_on,scanned_at,country,weight_kg,stops,insured,remark"
    print names ",late" > "train.csv"
    print names > "test.csv"
    print "parcel_id,late" > "sample_submission.csv"
    for (id = 1; id <= 60000; id++) {
        day = sprintf("2024-%02d-%02d", 1 + 12 * rand(), 1 + 28 * rand())
        stops = 1 + int(9 * rand() ^ 2)
        row = sprintf("%07d,%s,%s %02d:%02d:00,%s,%.2f,%s,%s,%s", id, day, day,
            24 * rand(), 60 * rand(), pick("DE|FR|US|JP|BR|KE"), 0.1 + 30 * rand() ^ 3,
            (rand() < 0.05 ? "" : stops), pick("false|true"),
            pick("|fragile|\"ring twice, then wait\"|\"marked \"\"urgent\"\"\"|café entrance"))
        if (id <= 50000) {
            print row "," (rand() < stops / 20) > "train.csv"
        } else {
            print row > "test.csv"
            printf "%07d,0\n", id > "sample_submission.csv"
        }
    }
}'
rm -f "$archive"
zip -q "$archive" train.csv test.csv sample_submission.csv
