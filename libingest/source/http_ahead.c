#include "source/http_ahead.h"

#include <stdlib.h>

#include "base/buffer.h"

#define RING_SIZE (16 * KI_MIB)
#define LEAST_ROOM (256 * KI_KIB) /* worth waking the thread for */

typedef struct {
    ki_source source;
    ki_source *inner;
    ki_http *http;
    uint64_t unaided;
    uint64_t direct; /* bytes read before the thread started */
    char *ring;      /* NULL until it has */
    pthread_t thread;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    uint64_t filled; /* bytes ever put into the ring */
    uint64_t taken;
    bool stopping;
    bool ended;
    kingest_error outcome; /* once ended */
} read_ahead;

static size_t room(const read_ahead *ahead) {
    uint64_t lead = KI_MIN(RING_SIZE, LEAST_ROOM + ahead->direct + ahead->taken);
    return lead - (ahead->filled - ahead->taken);
}

static void *fill_ring(void *argument) {
    read_ahead *ahead = argument;
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->stopping && !ahead->ended) {
        if (room(ahead) < LEAST_ROOM) {
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        size_t at = ahead->filled % RING_SIZE, most = KI_MIN(room(ahead), RING_SIZE - at), got = 0;
        pthread_mutex_unlock(&ahead->lock);
        kingest_status status =
            ahead->inner->read(ahead->inner, ahead->ring + at, most, &got, &ahead->outcome);
        pthread_mutex_lock(&ahead->lock);
        ahead->outcome.status = status;
        ahead->ended = status != KINGEST_OK || got == 0;
        ahead->filled += ahead->ended ? 0 : got;
        pthread_cond_signal(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

static kingest_status start_thread(read_ahead *ahead, kingest_error *err) {
    ahead->ring = malloc(RING_SIZE);
    if (ahead->ring && pthread_create(&ahead->thread, NULL, fill_ring, ahead) == 0)
        return KINGEST_OK;
    free(ahead->ring);
    ahead->ring = NULL;
    return ki_out_of_memory(err);
}

static kingest_status read_ring(read_ahead *ahead, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    pthread_mutex_lock(&ahead->lock);
    while (ahead->filled == ahead->taken && !ahead->ended)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    size_t at = ahead->taken % RING_SIZE;
    *got = KI_MIN(KI_MIN(capacity, ahead->filled - ahead->taken), RING_SIZE - at);
    pthread_mutex_unlock(&ahead->lock);
    if (*got == 0) {
        if (ahead->outcome.status != KINGEST_OK)
            *err = ahead->outcome;
        return ahead->outcome.status;
    }
    memcpy(into, ahead->ring + at, *got);
    pthread_mutex_lock(&ahead->lock);
    ahead->taken += *got;
    if (room(ahead) >= LEAST_ROOM)
        pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    return KINGEST_OK;
}

static kingest_status read_next(ki_source *self, void *into, size_t capacity, size_t *got,
                                kingest_error *err) {
    read_ahead *ahead = (read_ahead *)self;
    if (ahead->direct < ahead->unaided) {
        KI_TRY(ahead->inner->read(ahead->inner, into, capacity, got, err));
        ahead->direct += *got;
        return KINGEST_OK;
    }
    if (!ahead->ring)
        KI_TRY(start_thread(ahead, err));
    return read_ring(ahead, into, capacity, got, err);
}

static void free_read_ahead(ki_source *self) {
    read_ahead *ahead = (read_ahead *)self;
    if (ahead->ring) {
        pthread_mutex_lock(&ahead->lock);
        ahead->stopping = true;
        pthread_cond_signal(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
        ki_http_halt(ahead->http, true);
        pthread_join(ahead->thread, NULL);
        ki_http_halt(ahead->http, false);
    }
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    ki_source_free(ahead->inner);
    free(ahead->ring);
    free(ahead);
}

kingest_status ki_read_ahead(ki_source *inner, ki_http *http, uint64_t unaided, ki_source **out,
                             kingest_error *err) {
    read_ahead *ahead = malloc(sizeof *ahead);
    if (!ahead) {
        ki_source_free(inner);
        return ki_out_of_memory(err);
    }
    *ahead = (read_ahead){
        .source = {read_next, free_read_ahead},
        .inner = inner,
        .http = http,
        .unaided = unaided,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    *out = &ahead->source;
    return KINGEST_OK;
}
