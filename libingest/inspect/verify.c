#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/map.h"
#include "inspect/folder.h"
#include "inspect/inspector.h"
#include "kingest/inspect.h"
#include "report/stored.h"

enum { MISSING = 1, SEEN };

/* The check of one table. */
typedef struct {
    ki_inspector *inspector;
    const char *path;
    const kingest_table *reported; /* or NULL */
    kingest_checked_table *result;
    ki_map listed; /* the report's files */
    ki_file_walk walk;
    ki_part_file *first;
    ki_row_group group;
} job;

static kingest_status decode_column(void *shared, ki_hand *hand, size_t column) {
    const ki_row_group *group = shared;
    KI_TRY(ki_column_start(&hand->reader, &hand->unpacker, group, column, &hand->err));
    ki_slice slice;
    for (size_t done = 0; done < group->rows; done += slice.rows)
        KI_TRY(ki_column_read(&hand->reader, KI_SLICE_ROWS, &slice, &hand->err));
    return KINGEST_OK;
}

static kingest_status decode_part(job *j, ki_part_file *part, kingest_error *err) {
    while (part->metadata.groups_left) {
        KI_TRY(ki_part_file_next(part, &j->group, err));
        KI_TRY(ki_inspector_run(j->inspector, part->column_count,
                                part->column_count * j->group.rows, decode_column, &j->group, err));
        ki_watch_advance(&j->inspector->watch, j->group.bytes, (int64_t)j->group.rows);
    }
    j->result->parts++;
    j->result->rows += part->metadata.rows;
    j->result->bytes += part->metadata.file_size;
    return KINGEST_OK;
}

static kingest_status check_part(job *j, const char *path, kingest_error *err) {
    ki_part_file *part;
    kingest_status status = ki_part_file_open(strdup(path), j->first, &part, err);
    if (status == KINGEST_OK)
        status = decode_part(j, part, err);
    if (j->first)
        ki_part_file_release(part);
    else
        j->first = part;
    bool its_fault = status == KINGEST_EDATA || status == KINGEST_EDISK;
    return its_fault ? ki_strings_add(&j->result->problems, err, "%s", err->message) : status;
}

/* Readers pass over an empty file such as _SUCCESS, and stumble over any other. */
static kingest_status check_file(job *j, const char *path, kingest_error *err) {
    KI_TRY(ki_watch_check(&j->inspector->watch, err));
    const char *below = path + strlen(j->path);
    below += *below == '/';
    bool parquet = ki_has_suffix(path, KI_PART_SUFFIX);
    if (ki_map_get(&j->listed, below))
        *ki_map_at(&j->listed, below) = SEEN;
    if (j->reported ? ki_map_get(&j->listed, below) : parquet)
        return check_part(j, path, err);
    struct stat info;
    if (!parquet && stat(path, &info) == 0 && info.st_size == 0)
        return KINGEST_OK;
    return ki_strings_add(&j->result->problems, err,
                          "%s is not a part of the table, and readers will %s. Move it away", path,
                          parquet ? "take it for one" : "stumble over it");
}

static kingest_status check_files(job *j, kingest_error *err) {
    if (access(j->path, F_OK) != 0)
        return KINGEST_OK;
    kingest_status status = ki_file_walk_start(&j->walk, j->path, err);
    while (status == KINGEST_OK) {
        char *path;
        KI_TRY(ki_file_walk_next(&j->walk, &path, err));
        if (!path)
            break;
        status = check_file(j, path, err);
        free(path);
    }
    return status;
}

static kingest_status check_against_report(job *j, kingest_error *err) {
    const kingest_table *reported = j->reported;
    kingest_checked_table *found = j->result;
    for (size_t i = 0; i < reported->files.count; i++) {
        size_t *state = ki_map_at(&j->listed, reported->files.items[i]);
        if (!state)
            return ki_out_of_memory(err);
        *state = MISSING;
    }
    KI_TRY(check_files(j, err));
    for (size_t i = 0; i < reported->files.count; i++)
        if (ki_map_get(&j->listed, reported->files.items[i]) == MISSING)
            KI_TRY(ki_strings_add(&found->problems, err, "%s%s%s is missing. " KI_DAMAGE_REMEDY,
                                  j->path, ki_slash_after(j->path), reported->files.items[i]));
    if (found->problems.count ||
        (found->rows == reported->rows_written && found->bytes == reported->bytes))
        return KINGEST_OK;
    return ki_strings_add(&found->problems, err,
                          "%s has %" PRIu64 " rows in %" PRIu64 " bytes, but report.json says "
                          "%" PRIu64 " in %" PRIu64 ". " KI_DAMAGE_REMEDY,
                          j->path, found->rows, found->bytes, reported->rows_written,
                          reported->bytes);
}

static kingest_status check_table(ki_inspector *inspector, const char *path,
                                  const kingest_table *reported, kingest_verdict *verdict,
                                  kingest_error *err) {
    job j = {inspector, path, reported, .result = KI_ADD(verdict->tables, verdict->table_count)};
    if (!path || !j.result ||
        !(j.result->name = reported ? strdup(reported->name) : ki_table_name_of(path)))
        return ki_out_of_memory(err);
    j.result->reported = reported;
    kingest_status status = reported ? check_against_report(&j, err) : check_files(&j, err);
    ki_row_group_free(&j.group);
    ki_part_file_release(j.first);
    ki_file_walk_free(&j.walk);
    ki_map_free(&j.listed);
    return status;
}

static const kingest_table *find_reported(const kingest_report *report, const char *name) {
    for (size_t i = 0; report && i < report->table_count; i++)
        if (strcmp(report->tables[i].name, name) == 0)
            return &report->tables[i];
    return NULL;
}

/* Tables that were renamed, or copied in. */
static kingest_status check_unreported(ki_inspector *inspector, const char *out,
                                       const kingest_report *report, kingest_verdict *verdict,
                                       kingest_error *err) {
    kingest_strings paths = {0};
    kingest_status status = ki_find_tables(out, &paths, err);
    for (size_t i = 0; i < paths.count && status == KINGEST_OK; i++)
        if (!find_reported(report, ki_base_name(paths.items[i])))
            status = check_table(inspector, paths.items[i], NULL, verdict, err);
    ki_strings_free(&paths);
    return status;
}

static kingest_status check_output(ki_inspector *inspector, const char *out,
                                   kingest_verdict *verdict, kingest_error *err) {
    kingest_report *report = NULL;
    kingest_status status = kingest_report_load(out, &report, err);
    if (status == KINGEST_EUSAGE) /* here a lost report is damage */
        status = err->status = KINGEST_EDATA;
    for (size_t i = 0; status == KINGEST_OK && i < report->table_count; i++) {
        char *path = ki_format("%s%s%s", out, ki_slash_after(out), report->tables[i].name);
        status = check_table(inspector, path, &report->tables[i], verdict, err);
        free(path);
    }
    if (status == KINGEST_OK)
        status = check_unreported(inspector, out, report, verdict, err);
    kingest_report_free(report);
    return status;
}

static bool holds(const char *folder, const char *name) {
    char *path = ki_format("%s/%s", folder, name);
    bool found = path && access(path, F_OK) == 0;
    free(path);
    return found;
}

/* A table that was moved, a partition and a part have no report to be held against. */
static kingest_status check_one(ki_inspector *inspector, const char *path, kingest_verdict *verdict,
                                kingest_error *err) {
    char *table = NULL, *parent = ki_format("%s/..", path), *name = ki_table_name_of(path);
    kingest_report *report = NULL;
    kingest_status status = parent && name ? KINGEST_OK : ki_out_of_memory(err);
    if (status == KINGEST_OK && holds(parent, KI_REPORT_FILE))
        status = kingest_report_load(parent, &report, err);
    const kingest_table *reported = name ? find_reported(report, name) : NULL;
    if (status == KINGEST_OK && !reported)
        status = ki_find_table(path, &table, err);
    if (status == KINGEST_OK)
        status = check_table(inspector, path, reported, verdict, err);
    kingest_report_free(report);
    free(table);
    free(parent);
    free(name);
    return status;
}

kingest_status kingest_verify(const char *path, const kingest_options *options,
                              kingest_verdict **verdict, kingest_error *err) {
    ki_inspector inspector;
    kingest_status status = ki_inspector_init(&inspector, options, err);
    bool output = holds(path, KI_REPORT_FILE) || holds(path, KI_STATE_FOLDER);
    *verdict = calloc(1, sizeof **verdict);
    if (status == KINGEST_OK)
        status = *verdict ? (output ? check_output : check_one)(&inspector, path, *verdict, err)
                          : ki_out_of_memory(err);
    ki_inspector_free(&inspector);
    if (status != KINGEST_OK) {
        kingest_verdict_free(*verdict);
        *verdict = NULL;
        return status;
    }
    for (size_t i = 0; i < (*verdict)->table_count; i++)
        if ((*verdict)->tables[i].problems.count)
            return ki_fail(err, KINGEST_EDATA, "%s", (*verdict)->tables[i].problems.items[0]);
    return KINGEST_OK;
}

void kingest_verdict_free(kingest_verdict *verdict) {
    if (!verdict)
        return;
    for (size_t i = 0; i < verdict->table_count; i++) {
        free((char *)verdict->tables[i].name);
        ki_strings_free(&verdict->tables[i].problems);
    }
    free(verdict->tables);
    free(verdict);
}
