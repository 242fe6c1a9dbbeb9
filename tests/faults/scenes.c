#include "scenes.h"

#include "base/crc.h"
#include "base/files.h"
#include "base/hash.h"
#include "support/check.h"
#include "support/packers.h"
#include "support/scratch.h"

const char *const units[] = {
    "s",           "t",       "u",    "rejected/t.jsonl", "rejected/u.jsonl", "files/d/x.bin",
    "schema.json", "d/x.bin", "u.csv"};

static const char *const sources[] = {[EARLIER] = "earlier.zip", [LATER] = "later.zip"};

/* The second shard makes `n` a float, which is mended, and `price` text, which is read again. The
 * rejected rows move from one table to the other. */
static void write_source(edition which) {
    ki_buffer shards[2] = {0}, packed = {0}, zip = {0};
    for (size_t shard = 0; shard < KI_COUNT(shards); shard++) {
        ki_buffer_text(&shards[shard], "k,n,price,day\n");
        for (unsigned n = 0; n < 30; n++)
            ki_buffer_printf(&shards[shard], "%c,%u,%u.50,2024-01-%02u\n", 'a' + which + n % 2, n,
                             n, n + 1);
    }
    ki_buffer_text(&shards[1], "b,0.5,free,\n");
    const char *clean = "k;n\nx;1,5\n", *ragged = "Title\n\nk,n\n\"y\",2\nz,3\nshort\nw,4\n";
    pack_gzip(&packed, ki_span_of(which == LATER ? ragged : clean), 1);
    const packed_file files[] = {
        {.name = "s_0.csv", .data = contents(&shards[0])},
        {.name = "s_1.csv", .data = contents(&shards[1])},
        {.name = "t.csv.gz", .data = contents(&packed)},
        {.name = "u.csv", .data = ki_span_of(which == LATER ? clean : ragged)},
        {.name = "d/x.bin", .data = ki_span_of(sources[which])},
        FILE_OF("photo.jpg", "none"),
        {0}};
    pack_zip(&zip, files, 0);
    kingest_error err;
    assert_ok(ki_write_file(sources[which], zip.data, zip.size, &err));
    ki_buffer *all[] = {&shards[0], &shards[1], &packed, &zip};
    for (size_t i = 0; i < KI_COUNT(all); i++)
        ki_buffer_free(all[i]);
}

void write_sources(void) {
    static const char schema[] =
        "{\"tables\":[{\"columns\":[{\"name\":\"k\",\"type\":\"category\"}]}]}";
    kingest_error err;
    assert_ok(ki_write_file("types.json", schema, strlen(schema), &err));
    write_source(EARLIER);
    write_source(LATER);
}

static kingest_status ingest(const char *source, kingest_options options, bool *in_part,
                             kingest_error *err) {
    kingest_report *report;
    options.out = OUT;
    options.threads = options.threads ? options.threads : 1;
    kingest_status status = kingest_ingest(LIST(source), &options, &report, err);
    *in_part = report && status != KINGEST_OK;
    kingest_report_free(report);
    return status;
}

static kingest_status ingest_plainly(edition which, bool *in_part, kingest_error *err) {
    return ingest(sources[which], (kingest_options){.extract = LIST("*.bin")}, in_part, err);
}

static kingest_status ingest_on_threads(edition which, bool *in_part, kingest_error *err) {
    return ingest(sources[which], (kingest_options){.threads = 3, .part_rows = 25}, in_part, err);
}

static kingest_status ingest_shaped(edition which, bool *in_part, kingest_error *err) {
    kingest_options options = {.schema = "types.json",
                               .encodings = LIST("u.csv=latin1"),
                               .nulls = LIST("n=7"),
                               .source_column = "file",
                               .drop = LIST("day"),
                               .renames = LIST("price=cost"),
                               .where = LIST("n != 3"),
                               .fills = LIST("n=0"),
                               .compact = true,
                               .partition_by = LIST("k")};
    return ingest(sources[which], options, in_part, err);
}

static kingest_status fetch(edition which, bool *in_part, kingest_error *err) {
    kingest_fetch_options options = {.out = OUT, .unzip = true, .files = LIST("*.bin", "u.csv")};
    *in_part = true;
    return kingest_fetch(sources[which], &options, err);
}

static kingest_status ingest_from_kaggle(edition which, bool *in_part, kingest_error *err) {
    const char *source = which == LATER ? "owner/later" : "earlier";
    return ingest(source, (kingest_options){.extract = LIST("*.bin")}, in_part, err);
}

static kingest_status search_and_fetch(edition which, bool *in_part, kingest_error *err) {
    *in_part = true;
    KI_TRY(kingest_auth_check(NULL, &(kingest_account){0}, err));
    kingest_matches matches;
    kingest_status status =
        kingest_search(&(kingest_query){LIST("later"), .datasets = true}, &matches, err);
    kingest_matches_free(&matches);
    KI_TRY(status);
    kingest_fetch_options options = {.out = OUT, .unzip = true, .files = LIST("*.bin", "u.csv")};
    return kingest_fetch(which == LATER ? "owner/later" : "earlier", &options, err);
}

/* Makes the table to be read at the first call, which no fault strikes. */
static kingest_status read_back(edition which, bool *in_part, kingest_error *err) {
    const char *folder = which == LATER ? "later" : "earlier";
    const char *table = which == LATER ? "later/s" : "earlier/s";
    kingest_report *report = NULL;
    kingest_options options = {.out = folder, .threads = 1, .partition_by = LIST("k")};
    if (!ki_is_real_folder(folder))
        KI_TRY(kingest_ingest(LIST(sources[which]), &options, &report, err));
    else
        KI_TRY(kingest_report_load(folder, &report, err));
    kingest_report_free(report);
    *in_part = true;
    options = (kingest_options){.out = OUT "/u.csv", .force = true, .threads = 2};
    kingest_verdict *verdict;
    kingest_status status = kingest_verify(folder, &options, &verdict, err);
    kingest_verdict_free(verdict);
    KI_TRY(status);
    kingest_view *view;
    KI_TRY(kingest_head(folder, 3, &options, &view, err));
    kingest_view_free(view);
    KI_TRY(kingest_stats(table, LIST("k"), 9, &options, &view, err));
    kingest_view_free(view);
    KI_TRY(ki_make_folders(OUT, 0777, err));
    return kingest_export(table, &options, false, -1, NULL, err);
}

const scene scenes[] = {{"plain", ingest_plainly, false},
                        {"threads", ingest_on_threads, false},
                        {"shaped", ingest_shaped, false},
                        {"fetch", fetch, false},
                        {"read back", read_back, false},
                        {"kaggle", ingest_from_kaggle, true},
                        {"search and fetch", search_and_fetch, true}};

static size_t unit_of(const char *file) {
    size_t unit = 0;
    for (; unit < UNIT_COUNT; unit++)
        if (ki_starts_with(file, units[unit]) && strchr("/", file[strlen(units[unit])]))
            break;
    return unit;
}

static kingest_status add_file(void *user, const char *path, const struct stat *info,
                               kingest_error *err) {
    if (S_ISDIR(info->st_mode))
        return KINGEST_OK;
    const char *file = path + strlen(OUT "/");
    /* A report says when it was made. A killed export leaves its draft. */
    if (ki_starts_with(file, KI_STATE_FOLDER) || ki_starts_with(file, "report.") ||
        (ki_starts_with(file, "u.csv.") && ki_has_suffix(file, ".tmp")))
        return KINGEST_OK;
    ki_buffer bytes = {0};
    kingest_status status = ki_read_file(path, KI_MIB, &bytes, err);
    ki_buffer_text(&bytes, file);
    ((snapshot *)user)->of[unit_of(file)] += ki_hash_evenly(ki_crc32(0, bytes.data, bytes.size), 0);
    ki_buffer_free(&bytes);
    return status;
}

snapshot take_snapshot(void) {
    snapshot taken = {0};
    kingest_error err;
    assert_ok(ki_visit_tree(OUT, add_file, &taken, &err));
    return taken;
}
