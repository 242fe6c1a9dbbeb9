#include "source/inflate.h"

#include <stdlib.h>

/* Both libraries count in 32 bits, and the caller's checksum wants the bytes still in cache. */
#define LARGEST_STEP KI_MIB

#ifdef KI_HAVE_ISAL
#include <isa-l/igzip_lib.h>

typedef struct inflate_state engine;

static bool engine_init(engine *state) {
    isal_inflate_init(state);
    return true;
}

static void engine_reset(engine *state) {
    isal_inflate_init(state);
}

static void engine_destroy(engine *state) {
    (void)state;
}

static bool engine_run(engine *state, bool *ended) {
    int result = isal_inflate(state);
    *ended = state->block_state == ISAL_BLOCK_FINISH;
    return result == ISAL_DECOMP_OK;
}

/* Whole bytes past the end of the stream that are already in the bit buffer. */
static size_t engine_overread(const engine *state) {
    return (size_t)state->read_in_length / 8;
}

#else
#include <zlib.h>

typedef z_stream engine;

static bool engine_init(engine *state) {
    *state = (engine){0};
    return inflateInit2(state, -MAX_WBITS) == Z_OK;
}

static void engine_reset(engine *state) {
    (void)inflateReset(state);
}

static void engine_destroy(engine *state) {
    (void)inflateEnd(state);
}

static bool engine_run(engine *state, bool *ended) {
    int result = inflate(state, Z_NO_FLUSH);
    *ended = result == Z_STREAM_END;
    return *ended || result == Z_OK || result == Z_BUF_ERROR;
}

static size_t engine_overread(const engine *state) {
    (void)state;
    return 0;
}
#endif

struct ki_inflater {
    engine state;
    const char *name;
    bool ended;
};

kingest_status ki_inflater_start(ki_inflater **inflater, const char *name, kingest_error *err) {
    if (*inflater) {
        engine_reset(&(*inflater)->state);
    } else {
        ki_inflater *made = malloc(sizeof *made);
        if (!made || !engine_init(&made->state)) {
            free(made);
            return ki_out_of_memory(err);
        }
        *inflater = made;
    }
    (*inflater)->name = name;
    (*inflater)->ended = false;
    return KINGEST_OK;
}

kingest_status ki_inflate(ki_inflater *inflater, ki_reader *reader, uint64_t limit, void *into,
                          size_t capacity, size_t *got, kingest_error *err) {
    engine *state = &inflater->state;
    for (*got = 0; !*got && !inflater->ended;) {
        uint64_t allowed = KI_MIN(limit - reader->position, LARGEST_STEP);
        ki_span input;
        KI_TRY(ki_reader_peek(reader, allowed ? 1 : 0, &input, err));
        input.size = KI_MIN(input.size, allowed);
        state->next_in = (uint8_t *)input.data;
        state->avail_in = (uint32_t)input.size;
        state->next_out = into;
        state->avail_out = (uint32_t)KI_MIN(capacity, LARGEST_STEP);
        if (!engine_run(state, &inflater->ended))
            return ki_fail_damaged(err, inflater->name, "its compressed data is not valid");
        size_t used = input.size - state->avail_in;
        *got = (size_t)(state->next_out - (uint8_t *)into);
        ki_reader_consume(reader, used);
        if (inflater->ended)
            ki_reader_back(reader, engine_overread(state));
        else if (!*got && !used && allowed)
            return ki_fail_cut(err, reader->name);
        else if (!*got && !used)
            return ki_fail_damaged(err, inflater->name, "its compressed data ends early");
    }
    return KINGEST_OK;
}

void ki_inflater_free(ki_inflater *inflater) {
    if (inflater)
        engine_destroy(&inflater->state);
    free(inflater);
}
