#include "source/http_url.h"

#include <stdlib.h>
#include <string.h>

#include "source/http_blob.h"
#include "source/url.h"

typedef struct {
    ki_remote remote;
    char *url;
} plain_url;

/* Going back to the URL as typed renews any signed one that it redirects to. */
static kingest_status locate(ki_remote *self, char **url, kingest_error *err) {
    *url = strdup(((plain_url *)self)->url);
    return *url ? KINGEST_OK : ki_out_of_memory(err);
}

static void free_plain_url(ki_remote *self) {
    ki_http_free(self->http);
    free(self->label);
    free(((plain_url *)self)->url);
    free(self);
}

static kingest_status prepare(plain_url *plain, const char *url, ki_watch *watch,
                              kingest_error *err) {
    KI_TRY(ki_http_new(watch, &plain->remote.http, err));
    plain->remote.label = ki_url_label(url);
    if (!plain->remote.label)
        return ki_fail(err, KINGEST_EUSAGE, "the URL is malformed. A space in it must be %%20");
    plain->url = strdup(url);
    return plain->url ? KINGEST_OK : ki_out_of_memory(err);
}

kingest_status ki_url_open(const char *url, ki_watch *watch, ki_blob **out, kingest_error *err) {
    plain_url *plain = calloc(1, sizeof *plain);
    if (!plain)
        return ki_out_of_memory(err);
    plain->remote = (ki_remote){.locate = locate, .free = free_plain_url};
    if (prepare(plain, url, watch, err) != KINGEST_OK) {
        free_plain_url(&plain->remote);
        return err->status;
    }
    KI_TRY(ki_download_open(&plain->remote, out, err));
    /* Where the URL as typed ends in a bare id, the one that it redirects to has the better name.
     */
    char *typed = ki_url_file_name(url);
    if (typed && !strchr(typed, '.') && strchr((*out)->name, '.')) {
        free(typed);
        return KINGEST_OK;
    }
    return ki_download_rename(*out, typed, err);
}
