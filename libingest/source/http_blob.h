/* A download as a blob. */
#pragma once

#include "source/blob.h"
#include "source/http_transfer.h"

/* Takes `remote` over, also on failure. The blob is named after the URL's last segment. */
kingest_status ki_download_open(ki_remote *remote, ki_blob **out, kingest_error *err);

/* What follows takes only blobs that were opened here, with no source open. */

/* Takes `name` over; NULL means that memory ran out. */
kingest_status ki_download_rename(ki_blob *blob, char *name, kingest_error *err);
/* Tells of bytes that an earlier run got, in order from 0, so that the hash covers them too. */
void ki_download_recall(ki_blob *blob, uint64_t offset, const void *bytes, size_t count);
