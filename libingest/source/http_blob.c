#include "source/http_blob.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/crc.h"
#include "base/text.h"
#include "source/http_ahead.h"
#include "source/http_hash.h"
#include "source/url.h"

#define HEAD_SIZE KI_KIB            /* holds any format's magic bytes */
#define SMALL_OBJECT (256 * KI_KIB) /* fetched in one piece and kept */
/* A server sends megabytes more than a reader takes before it hangs up. So a range is asked for
 * in three pieces, of which the first serves a reader that wants about a MiB. */
#define FIRST_PIECE (1280 * KI_KIB)
#define SECOND_PIECE_END (4 * FIRST_PIECE)

typedef struct {
    ki_blob blob;
    ki_transfer transfer;
    ki_hash hash;
    ki_buffer head; /* the object's first bytes */
} download;

typedef struct {
    ki_source source;
    download *from;
    uint64_t start;
    uint64_t at;
    uint64_t end;
} range;

static kingest_status verify(const download *from, kingest_error *err) {
    if (from->hash.size != from->transfer.size || ki_hash_matches(&from->hash))
        return KINGEST_OK;
    return ki_fail(err, KINGEST_EDATA,
                   "%s: the download does not match the server's checksum (x-goog-hash), so it "
                   "was damaged on its way. Run the command again",
                   from->transfer.remote->label);
}

static kingest_status extend_head(download *from, size_t size, kingest_error *err) {
    ki_buffer *head = &from->head;
    for (size_t got; head->size < size; head->size += got) {
        char *into = ki_buffer_reserve(head, size - head->size);
        if (!into)
            return ki_out_of_memory(err);
        KI_TRY(ki_transfer_read(&from->transfer, head->size, size, into, size - head->size, &got,
                                err));
    }
    return KINGEST_OK;
}

static uint64_t end_of_piece(const range *part) {
    uint64_t done = part->at - part->start, length = part->end - part->start;
    uint64_t piece_end = done < FIRST_PIECE ? FIRST_PIECE : SECOND_PIECE_END;
    bool last = done >= SECOND_PIECE_END || length <= piece_end * 3 / 2;
    return last || !part->from->blob.seekable ? part->end : part->start + piece_end;
}

static kingest_status advance(range *part, void *into, size_t most, size_t *got,
                              kingest_error *err) {
    download *from = part->from;
    if (part->at < from->head.size) {
        *got = KI_MIN(most, from->head.size - part->at);
        memcpy(into, from->head.data + part->at, *got);
    } else {
        KI_TRY(
            ki_transfer_read(&from->transfer, part->at, end_of_piece(part), into, most, got, err));
    }
    ki_hash_add(&from->hash, part->at, into, *got);
    part->at += *got;
    return KINGEST_OK;
}

/* The last bytes are given only once the hash has passed, since a reader may not ask for more. */
static kingest_status read_range(ki_source *self, void *into, size_t capacity, size_t *got,
                                 kingest_error *err) {
    range *part = (range *)self;
    *got = 0;
    if (part->at < part->end)
        KI_TRY(advance(part, into, KI_MIN(capacity, part->end - part->at), got, err));
    return verify(part->from, err);
}

static void free_range(ki_source *self) {
    free(self);
}

static kingest_status open_range(ki_blob *self, uint64_t offset, uint64_t length, ki_source **out,
                                 kingest_error *err) {
    download *from = (download *)self;
    if (self->seekable && self->size <= SMALL_OBJECT) {
        KI_TRY(extend_head(from, self->size, err));
        ki_hash_add(&from->hash, 0, from->head.data, from->head.size);
    }
    range *part = malloc(sizeof *part);
    if (!part)
        return ki_out_of_memory(err);
    offset = KI_MIN(offset, self->size);
    uint64_t end = offset + KI_MIN(length, self->size - offset);
    *part = (range){{read_range, free_range}, from, offset, offset, end};
    return ki_read_ahead(&part->source, from->transfer.remote->http, FIRST_PIECE, out, err);
}

static void free_download(ki_blob *self) {
    download *from = (download *)self;
    from->transfer.remote->free(from->transfer.remote);
    free(from->transfer.url);
    ki_buffer_free(&from->head);
    free((char *)self->name);
    free((char *)self->identity);
    free(from);
}

static kingest_status probe(download *from, kingest_error *err) {
    ki_transfer *transfer = &from->transfer;
    KI_TRY(ki_transfer_start(transfer, HEAD_SIZE, err));
    ki_hash_init(&from->hash, &transfer->first);
    ki_blob *blob = &from->blob;
    blob->size = transfer->size;
    blob->modified = transfer->first.modified;
    blob->seekable = ki_transfer_has_ranges(transfer);
    blob->name = ki_url_file_name(transfer->url);
    blob->label = transfer->remote->label;
    blob->version = *transfer->first.etag ? transfer->first.etag : NULL;
    blob->checksum = from->hash.kind == KI_HASH_NONE ? NULL : from->hash.stated;
    if (*transfer->version) {
        /* An ETag tells versions of one object apart, but not one object from another. */
        const char *label = blob->label;
        blob->identity = ki_format("%08" PRIx32 " %s %" PRIu64, ki_crc32(0, label, strlen(label)),
                                   transfer->version, blob->size);
    }
    if (!blob->name || (*transfer->version && !blob->identity))
        return ki_out_of_memory(err);
    return blob->seekable ? extend_head(from, KI_MIN(HEAD_SIZE, blob->size), err) : KINGEST_OK;
}

kingest_status ki_download_open(ki_remote *remote, ki_blob **out, kingest_error *err) {
    download *from = calloc(1, sizeof *from);
    if (!from) {
        remote->free(remote);
        return ki_out_of_memory(err);
    }
    from->blob =
        (ki_blob){.open = open_range, .free = free_download, .repeatable = true, .remote = true};
    from->transfer.remote = remote;
    kingest_status status = probe(from, err);
    if (status == KINGEST_OK)
        *out = &from->blob;
    else
        free_download(&from->blob);
    return status;
}

kingest_status ki_download_rename(ki_blob *blob, char *name, kingest_error *err) {
    if (!name)
        return ki_out_of_memory(err);
    free((char *)blob->name);
    blob->name = name;
    return KINGEST_OK;
}

void ki_download_recall(ki_blob *blob, uint64_t offset, const void *bytes, size_t count) {
    ki_hash_add(&((download *)blob)->hash, offset, bytes, count);
}
