#include "ingest/fetch.h"

#include "base/text.h"
#include "kaggle/download.h"
#include "kaggle/resolve.h"

static bool names_one_file(const kingest_fetch_options *options) {
    return options->files.count == 1 && !options->skip.count && *options->files.items[0] &&
           !strpbrk(options->files.items[0], "*?[");
}

/* One file of a Kaggle source is asked for by itself, which spares the directory of a huge archive.
 * Where Kaggle has no such file, the archive may: the name can be a folder's, or lack one. */
static kingest_status open_input(ki_fetch *fetch, const char *source, kingest_error *err) {
    const kingest_fetch_options *options = fetch->options;
    ki_handle handle;
    KI_TRY(ki_handle_parse(source, options->kind, &handle, err));
    if ((handle.kind == KI_COMPETITION || handle.kind == KI_DATASET) && names_one_file(options)) {
        const char *file = options->files.items[0];
        KI_TRY(ki_kaggle_download(&handle, file, NULL, &fetch->watch, &fetch->input.blob, err));
        if (fetch->input.blob) {
            fetch->alone = file;
            fetch->input.named = true;
            return KINGEST_OK;
        }
    }
    return ki_resolve(source, options->kind, (kingest_strings){0}, NULL, &fetch->watch,
                      &fetch->input, err);
}

static bool wants_members(const ki_fetch *fetch) {
    const kingest_fetch_options *options = fetch->options;
    const ki_blob *blob = fetch->input.blob;
    if (options->unzip || !blob)
        return true;
    if (fetch->alone)
        return strcmp(blob->name, fetch->alone) != 0; /* it came wrapped in a zip */
    return options->files.count || options->skip.count;
}

static kingest_status run(ki_fetch *fetch, const char *source, kingest_error *err) {
    const kingest_fetch_options *options = fetch->options;
    const char *folder = options->out ? options->out : ".";
    if (!*folder)
        return ki_fail(err, KINGEST_EUSAGE, "the output folder's name is empty");
    KI_TRY(ki_extractor_for_fetch(folder, options->force, &fetch->watch, &fetch->extractor, err));
    KI_TRY(open_input(fetch, source, err));
    kingest_status status =
        wants_members(fetch) ? ki_fetch_members(fetch, err) : ki_fetch_whole(fetch, err);
    /* The files that were written stay after a failure too. */
    kingest_error later;
    kingest_status synced = ki_extractor_sync(fetch->extractor, status ? &later : err);
    return status != KINGEST_OK ? status : synced;
}

kingest_status kingest_fetch(const char *source, const kingest_fetch_options *options,
                             kingest_error *err) {
    ki_fetch fetch = {.options = options};
    ki_watch_init(&fetch.watch, &options->monitor);
    kingest_status status = run(&fetch, source, err);
    ki_input_close(&fetch.input);
    ki_extractor_free(fetch.extractor);
    ki_watch_destroy(&fetch.watch);
    return status;
}
