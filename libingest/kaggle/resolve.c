#include "kaggle/resolve.h"

#include <stdlib.h>

#include "base/text.h"
#include "kaggle/download.h"
#include "source/http_url.h"
#include "source/select.h"

/* A file that comes alone may come in a zip that drops its folder, and one that is itself an
 * archive would lose its name, so the glob has to match either way. */
static bool can_come_alone(const char *file, const char *glob) {
    return file && ki_unpacked_length(file) == strlen(file) &&
           ki_member_matches(glob, ki_base_name(file));
}

/* Without ranges, one file would cost all of the archive that lies before it. */
static kingest_status prefer_single_file(const ki_handle *handle, const char *glob,
                                         const char *links, ki_watch *watch, ki_input *input,
                                         kingest_error *err) {
    char *file;
    ki_blob *single = NULL;
    kingest_status status = ki_kaggle_only_match(handle, glob, watch, &file, err);
    if (status == KINGEST_OK && can_come_alone(file, glob))
        status = ki_kaggle_download(handle, file, links, watch, &single, err);
    if (single) {
        ki_blob_free(input->blob);
        input->blob = single;
    }
    free(file);
    return status;
}

static kingest_status open_kaggle(const ki_handle *handle, kingest_strings files, const char *links,
                                  ki_watch *watch, ki_input *out, kingest_error *err) {
    out->name = strdup(handle->slug);
    if (!out->name)
        return ki_out_of_memory(err);
    KI_TRY(ki_kaggle_download(handle, NULL, links, watch, &out->blob, err));
    if (out->blob->seekable || files.count != 1)
        return KINGEST_OK;
    return prefer_single_file(handle, files.items[0], links, watch, out, err);
}

static kingest_status open_url(const char *url, ki_watch *watch, ki_input *out,
                               kingest_error *err) {
    KI_TRY(ki_url_open(url, watch, &out->blob, err));
    return ki_input_name_after_blob(out, err);
}

kingest_status ki_resolve(const char *spec, kingest_source_kind kind, kingest_strings files,
                          const char *links, ki_watch *watch, ki_input *out, kingest_error *err) {
    *out = (ki_input){0};
    ki_handle handle;
    KI_TRY(ki_handle_parse(spec, kind, &handle, err));
    if (handle.kind == KI_LOCAL)
        return ki_input_open_local(spec, watch, out, err);
    kingest_status status = handle.kind == KI_URL
                                ? open_url(spec, watch, out, err)
                                : open_kaggle(&handle, files, links, watch, out, err);
    if (status != KINGEST_OK)
        ki_input_close(out);
    return status;
}
