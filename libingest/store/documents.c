#include "store/documents.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/json.h"
#include "report/model.h"
#include "report/notes.h"
#include "report/page.h"
#include "report/stored.h"

typedef enum { REPORT, SCHEMA, PAGE, DOCUMENT_COUNT } document;

static const char *const names[] = {
    [REPORT] = KI_REPORT_FILE, [SCHEMA] = "schema.json", [PAGE] = "report.html"};

bool ki_is_document(const char *name) {
    for (document which = 0; which < DOCUMENT_COUNT; which++)
        if (strcmp(name, names[which]) == 0)
            return true;
    return false;
}

static kingest_status forget_if_gone(ki_documents *d, kingest_table *table, kingest_error *err) {
    char *folder = ki_format("%s/%s", d->output->folder, table->name);
    size_t *position = folder ? ki_map_at(&d->positions, table->name) : NULL;
    bool stands = position && !*position && access(folder, F_OK) == 0;
    free(folder);
    if (stands) {
        d->earlier->tables[d->earlier->table_count++] = *table;
        *position = d->earlier->table_count;
    } else {
        ki_report_free_record(&ki_record_of_table, table);
        d->outdated = true;
    }
    return position ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status open_report(ki_documents *d, kingest_error *err) {
    kingest_status status = kingest_report_load(d->output->folder, &d->earlier, err);
    KI_TRY(status);
    size_t count = d->earlier->table_count;
    d->earlier->table_count = 0;
    for (size_t i = 0; i < count; i++)
        if (forget_if_gone(d, &d->earlier->tables[i], err) != KINGEST_OK)
            status = KINGEST_EINTERNAL;
    d->edited = calloc(count + 1, sizeof *d->edited);
    return d->edited ? status : ki_out_of_memory(err);
}

static kingest_status note_edited(void *user, ki_stored_level level, const cJSON *object,
                                  ki_span text, kingest_error *err) {
    (void)err;
    ki_documents *d = user;
    const char *name = ki_stored_text(cJSON_GetObjectItem(object, "name"));
    size_t position = name && level == KI_STORED_TABLE ? ki_map_get(&d->positions, name) : 0;
    if (position)
        d->edited[position - 1] = text;
    return KINGEST_OK;
}

static kingest_status open_document(ki_documents *d, document which, const char *path,
                                    kingest_error *err) {
    if (which == REPORT)
        return open_report(d, err);
    if (which == PAGE)
        return ki_page_is_ours(path) ? KINGEST_OK : ki_fail_foreign(err, path);
    cJSON *rest;
    kingest_status status = ki_stored_read(path, &d->schema, note_edited, d, &rest, err);
    cJSON_Delete(rest);
    return status;
}

kingest_status ki_documents_open(ki_documents *d, ki_output *output, kingest_error *err) {
    *d = (ki_documents){.output = output};
    for (document which = 0; which < DOCUMENT_COUNT; which++) {
        char *path = ki_format("%s/%s", output->folder, names[which]);
        if (!path)
            return ki_out_of_memory(err);
        struct stat info;
        bool present = lstat(path, &info) == 0;
        kingest_status status = !present                ? KINGEST_OK
                                : S_ISREG(info.st_mode) ? open_document(d, which, path, err)
                                                        : ki_fail_foreign(err, path);
        free(path);
        if (status == KINGEST_EUSAGE)
            return ki_fail(err, status,
                           "%s, so it is in the way. Move it, or choose another folder with -o",
                           err->message);
        KI_TRY(status);
        d->outdated |= !present;
    }
    return KINGEST_OK;
}

void ki_documents_close(ki_documents *d) {
    kingest_report_free(d->earlier);
    ki_map_free(&d->positions);
    ki_buffer_free(&d->schema);
    free(d->edited);
}

const kingest_table *ki_documents_find(const ki_documents *d, const char *name) {
    size_t position = ki_map_get(&d->positions, name);
    const kingest_table *table = position ? &d->earlier->tables[position - 1] : NULL;
    return table && table->name ? table : NULL;
}

kingest_status ki_documents_keep(ki_documents *d, const char *name, kingest_report *report,
                                 kingest_error *err) {
    kingest_table *stored = (kingest_table *)ki_documents_find(d, name);
    kingest_table *kept = KI_ADD(report->tables, report->table_count);
    if (!kept)
        return ki_out_of_memory(err);
    *kept = *stored;
    *stored = (kingest_table){0};
    kept->up_to_date = true;
    return KINGEST_OK;
}

/* Makes `all` borrow the tables of earlier runs alone, and then this run's. */
static void gather(ki_documents *d, const kingest_report *report, kingest_report *all,
                   ki_span *edited) {
    size_t earlier = d->earlier ? d->earlier->table_count : 0;
    for (size_t i = 0; i < earlier; i++) {
        all->tables[i] = d->earlier->tables[i];
        edited[i] = d->edited[i];
    }
    for (size_t i = 0; i < report->table_count; i++) {
        const kingest_table *table = &report->tables[i];
        size_t position = ki_map_get(&d->positions, table->name);
        all->tables[earlier + i] = *table;
        if (position)
            all->tables[position - 1].name = NULL;
        if (table->up_to_date)
            edited[earlier + i] = edited[position - 1];
        d->outdated |= !table->up_to_date;
    }
    all->table_count = 0;
    for (size_t i = 0; i < earlier + report->table_count; i++) {
        all->tables[all->table_count] = all->tables[i];
        edited[all->table_count] = edited[i];
        all->table_count += all->tables[i].name != NULL;
    }
}

static bool differ(kingest_strings a, kingest_strings b) {
    for (size_t i = 0; i < KI_MIN(a.count, b.count); i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return true;
    return a.count != b.count;
}

static kingest_status stage(const ki_documents *d, document which, const kingest_report *all,
                            const ki_span *edited, kingest_error *err) {
    ki_buffer text = {0};
    if (which == REPORT)
        ki_append_report_json(&text, all);
    else if (which == SCHEMA)
        ki_append_schema_json(&text, all, edited);
    else
        ki_append_page(&text, all);
    kingest_status status = text.failed ? ki_out_of_memory(err)
                                        : ki_output_add_file(d->output, names[which],
                                                             (ki_span){text.data, text.size}, err);
    ki_buffer_free(&text);
    return status;
}

static kingest_status stage_all(ki_documents *d, kingest_report *report, kingest_report *all,
                                ki_span *edited, kingest_error *err) {
    gather(d, report, all, edited);
    KI_TRY(ki_notes_across(all->tables, all->table_count, &report->notes, err));
    all->notes = report->notes;
    d->outdated = d->outdated || !d->earlier || differ(report->notes, d->earlier->notes) ||
                  differ(report->failures, d->earlier->failures);
    /* The report goes last: until it is in place, a rerun takes nothing for up to date. */
    for (document which = DOCUMENT_COUNT; d->outdated && which-- > 0;)
        KI_TRY(stage(d, which, all, edited, err));
    return KINGEST_OK;
}

kingest_status ki_documents_stage(ki_documents *d, kingest_report *report, kingest_error *err) {
    size_t most = report->table_count + (d->earlier ? d->earlier->table_count : 0) + 1;
    kingest_report all = *report;
    all.tables = calloc(most, sizeof *all.tables);
    ki_span *edited = calloc(most, sizeof *edited);
    kingest_status status =
        all.tables && edited ? stage_all(d, report, &all, edited, err) : ki_out_of_memory(err);
    free(all.tables);
    free(edited);
    return status;
}
