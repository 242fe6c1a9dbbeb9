#include "support/memory.h"

#include <stdlib.h>

#include "support/check.h"

typedef struct {
    ki_source source;
    const char *bytes;
    size_t left, step;
    uint64_t seed;
    memory_blob *blob; /* or NULL */
    bool whole;
} piecewise;

static kingest_status read_piece(ki_source *self, void *into, size_t capacity, size_t *got,
                                 kingest_error *err) {
    (void)err;
    piecewise *memory = (piecewise *)self;
    assert_true(capacity > 0);
    size_t piece = memory->step ? 1 + random_below(&memory->seed, memory->step) : capacity;
    *got = KI_MIN(KI_MIN(piece, capacity), memory->left);
    if (*got) {
        memcpy(into, memory->bytes, *got);
        memory->bytes += *got;
        memory->left -= *got;
    } else if (memory->whole) {
        memory->blob->whole_reads++;
        memory->whole = false;
    }
    return KINGEST_OK;
}

static void free_pieces(ki_source *self) {
    piecewise *memory = (piecewise *)self;
    if (memory->blob)
        memory->blob->is_open = false;
    free(memory);
}

ki_source *memory_source(const void *bytes, size_t size, size_t step) {
    piecewise *memory = malloc(sizeof *memory);
    if (!memory)
        abort();
    *memory = (piecewise){.source = {read_piece, free_pieces},
                          .bytes = bytes,
                          .left = size,
                          .step = step,
                          .seed = step};
    return &memory->source;
}

static kingest_status open_range(ki_blob *self, uint64_t offset, uint64_t length, ki_source **out,
                                 kingest_error *err) {
    (void)err;
    memory_blob *blob = (memory_blob *)self;
    assert_false(blob->is_open);
    assert_true(self->repeatable || !blob->opens);
    assert_true(self->seekable || (offset == 0 && length == KINGEST_UNKNOWN_SIZE));
    assert_true(offset <= blob->size);
    length = length == KINGEST_UNKNOWN_SIZE ? blob->size - offset : length;
    assert_true(length <= blob->size - offset);
    blob->is_open = true;
    blob->opens++;
    blob->requested += length;
    *out = memory_source(blob->bytes + offset, length, blob->step);
    ((piecewise *)*out)->blob = blob;
    ((piecewise *)*out)->whole = length == blob->size;
    return KINGEST_OK;
}

static void keep_blob(ki_blob *self) {
    (void)self;
}

memory_blob memory_blob_of(const char *name, const void *bytes, size_t size, memory_kind kind,
                           size_t step) {
    bool pipe = kind == MEMORY_PIPE;
    ki_blob blob = {.open = open_range,
                    .free = keep_blob,
                    .name = name,
                    .size = pipe ? KINGEST_UNKNOWN_SIZE : size,
                    .seekable = !pipe,
                    .repeatable = !pipe,
                    .remote = kind == MEMORY_SERVER};
    return (memory_blob){.blob = blob, .bytes = bytes ? bytes : "", .size = size, .step = step};
}

kingest_status read_all(ki_source *source, size_t capacity, ki_buffer *out, kingest_error *err) {
    for (size_t got = 1; got; out->size += got) {
        char *into = ki_buffer_reserve(out, capacity);
        assert_non_null(into);
        KI_TRY(source->read(source, into, capacity, &got, err));
        assert_true(got <= capacity);
    }
    return KINGEST_OK;
}
