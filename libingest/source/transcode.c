#include "source/transcode.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "source/reader.h"

typedef struct {
    ki_source source;
    ki_reader input;
    iconv_t converter;
    char *encoding, *path;
    uint64_t line_feeds, returns; /* in the text so far */
    size_t start, size;           /* what is left of `text` */
    char text[64 * KI_KIB];
} transcoder;

static kingest_status fail_undefined(const transcoder *coder, kingest_error *err) {
    uint64_t line = 1 + (coder->line_feeds ? coder->line_feeds : coder->returns);
    return ki_fail(err, KINGEST_EDATA,
                   "%s: line %" PRIu64 " is not valid %s. Name the right encoding with --encoding",
                   coder->path, line, coder->encoding);
}

/* Fills `text` with at least one character, unless the input has ended. */
static kingest_status convert(transcoder *coder, kingest_error *err) {
    coder->start = coder->size = 0;
    for (size_t wanted = 1; !coder->size;) {
        ki_span ahead;
        KI_TRY(ki_reader_peek(&coder->input, wanted, &ahead, err));
        char *from = (char *)ahead.data, *to = coder->text;
        size_t left = ahead.size, room = sizeof coder->text;
        /* With no input, iconv gives up a letter that it held back for a possible accent. */
        size_t result = iconv(coder->converter, left ? &from : NULL, &left, &to, &room);
        bool undefined = result == (size_t)-1 && (errno == EILSEQ || ahead.size < wanted);
        coder->size = sizeof coder->text - room;
        ki_reader_consume(&coder->input, ahead.size - left);
        if (undefined && !coder->size)
            return fail_undefined(coder, err);
        if (!ahead.size)
            break;
        wanted = left + 1;
    }
    coder->line_feeds += ki_count_byte(coder->text, coder->size, '\n');
    if (!coder->line_feeds)
        coder->returns += ki_count_byte(coder->text, coder->size, '\r');
    return KINGEST_OK;
}

static kingest_status read_text(ki_source *self, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    transcoder *coder = (transcoder *)self;
    *got = 0;
    if (coder->start == coder->size)
        KI_TRY(convert(coder, err));
    *got = KI_MIN(capacity, coder->size - coder->start);
    memcpy(into, coder->text + coder->start, *got);
    coder->start += *got;
    return KINGEST_OK;
}

static void free_transcoder(ki_source *self) {
    transcoder *coder = (transcoder *)self;
    (void)iconv_close(coder->converter);
    ki_reader_destroy(&coder->input);
    free(coder->encoding);
    free(coder->path);
    free(coder);
}

kingest_status ki_transcode_open(ki_source *inner, const char *encoding, const char *path,
                                 ki_source **out, kingest_error *err) {
    /* To iconv, no name means the locale's encoding, and //IGNORE would drop bytes. */
    iconv_t converter;
    if (!*encoding || strchr(encoding, '/') ||
        (intptr_t)(converter = iconv_open("UTF-8", encoding)) == -1)
        return ki_fail(err, KINGEST_EUSAGE,
                       "--encoding: no encoding is named '%s'. Common ones are windows-1252, "
                       "latin1 and utf-16; iconv -l lists them all",
                       encoding);
    transcoder *coder = calloc(1, sizeof *coder);
    if (!coder) {
        (void)iconv_close(converter);
        return ki_out_of_memory(err);
    }
    coder->source = (ki_source){read_text, free_transcoder};
    coder->converter = converter;
    coder->encoding = strdup(encoding);
    coder->path = strdup(path);
    ki_reader_init(&coder->input, inner, coder->path, sizeof coder->text / 2);
    if (!coder->encoding || !coder->path) {
        free_transcoder(&coder->source);
        return ki_out_of_memory(err);
    }
    *out = &coder->source;
    return KINGEST_OK;
}
