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
function day(year) {
    return sprintf("%d-%02d-%02d", year, 1 + 12 * rand(), 1 + 28 * rand())
}
function write_customers(count,    id) {
    print "customer_id,joined_on,segment,age" > "customers.csv"
    for (id = 1; id <= count; id++)
        printf "C%05d,%s,%s,%s\n", id, day(2019 + int(5 * rand())), pick("home|shop|business"),
            (rand() < 0.1 ? "NA" : 18 + int(60 * rand())) > "customers.csv"
}
function write_parcels(count, labelled, customers,    names, id, sent, stops, row) {
    names = "parcel_id,customer_id,sent_on,scanned_at,country,weight_kg,stops,insured,remark"
    print names ",late" > "train.csv"
    print names > "test.csv"
    print "parcel_id,late" > "sample_submission.csv"
    for (id = 1; id <= count; id++) {
        sent = day(2024)
        stops = 1 + int(9 * rand() ^ 2)
        row = sprintf("%07d,C%05d,%s,%s %02d:%02d:00,%s,%.2f,%s,%s,%s", id,
            1 + customers * rand() ^ 2, sent, sent, 24 * rand(), 60 * rand(),
            pick("DE|FR|US|JP|BR|KE"), 0.1 + 30 * rand() ^ 3, (rand() < 0.05 ? "" : stops),
            pick("false|true"),
            pick("|fragile|\"ring twice, then wait\"|\"marked \"\"urgent\"\"\"|café entrance"))
        if (id <= labelled) {
            print row "," (rand() < stops / 20) > "train.csv"
        } else {
            print row > "test.csv"
            printf "%07d,0\n", id > "sample_submission.csv"
        }
    }
}
BEGIN {
    srand(1)
    write_customers(5000)
    write_parcels(60000, 50000, 5000)
}'
rm -f "$archive"
zip -q "$archive" train.csv test.csv customers.csv sample_submission.csv
