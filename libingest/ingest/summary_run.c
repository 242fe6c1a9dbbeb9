#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "column/moment.h"
#include "column/print.h"
#include "ingest/flags.h"
#include "ingest/summary.h"

#define LAST_SECOND INT64_C(253402300799) /* of the year 9999 */

/* A file's version is when it was last changed; a folder's, when any of its files was. */
static const char *version_of(const ki_input *input, char *room) {
    if (input->blob && input->blob->version)
        return input->blob->version;
    int64_t latest = input->blob ? input->blob->modified : 0;
    for (size_t i = 0; i < input->file_count; i++)
        latest = KI_MAX(latest, input->files[i].stamp.modified.tv_sec);
    if (latest <= 0 || latest > LAST_SECOND)
        return NULL;
    stpcpy(room + ki_print_value(KI_TIMESTAMP, (ki_value){latest * KI_MICROS_PER_SECOND}, room),
           "Z");
    return room;
}

kingest_status ki_summarize_input(const ki_run *run, size_t index, kingest_origin **list,
                                  size_t *count, kingest_error *err) {
    const ki_input *input = &run->inputs[index];
    const ki_blob *blob = input->blob;
    kingest_origin *origin = KI_ADD(*list, *count);
    if (!origin)
        return ki_out_of_memory(err);
    char room[KI_LONGEST_VALUE];
    const char *checksum = blob ? blob->checksum : NULL, *version = version_of(input, room);
    *origin = (kingest_origin){
        .name = strdup(blob && blob->remote ? blob->label : run->sources.items[index]),
        .version = version ? strdup(version) : NULL,
        .checksum = checksum ? strdup(checksum) : NULL,
        .bytes = blob ? blob->size : 0,
    };
    for (size_t i = 0; i < input->file_count; i++)
        origin->bytes += input->files[i].stamp.size;
    return origin->name && (origin->checksum || !checksum) && (origin->version || !version)
               ? KINGEST_OK
               : ki_out_of_memory(err);
}

/* getrusage() would also count the program that started this one. */
static uint64_t peak_memory(void) {
    static const char key[] = "VmHWM:";
    ki_buffer status = {0};
    kingest_error ignored;
    (void)ki_read_file("/proc/self/status", KI_MIB, &status, &ignored);
    const char *line = strstr(ki_buffer_string(&status), key);
    uint64_t peak = line ? strtoull(line + strlen(key), NULL, 10) * KI_KIB : KINGEST_UNKNOWN_SIZE;
    ki_buffer_free(&status);
    return peak;
}

kingest_status ki_summarize_run(ki_run *run, kingest_error *err) {
    kingest_report *report = run->report;
    for (size_t i = 0; i < run->input_count; i++)
        KI_TRY(ki_summarize_input(run, i, &report->sources, &report->source_count, err));
    KI_TRY(ki_flags_of(&run->settings.options, &report->options, err));
    for (size_t i = 0; i < report->table_count; i++)
        report->bytes_out += report->tables[i].up_to_date ? 0 : report->tables[i].bytes;
    report->threads = run->settings.threads;
    report->bytes_in = run->watch.progress.bytes;
    report->peak_memory = peak_memory();
    report->seconds = round((ki_now() - run->watch.started) * 1000) / 1000;
    report->version = strdup(kingest_version());
    return report->version ? KINGEST_OK : ki_out_of_memory(err);
}
