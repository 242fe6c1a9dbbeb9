#include "ingest/crew.h"

#include <stdlib.h>

kingest_status ki_crew_init(ki_crew *crew, ki_settings *settings, ki_watch *watch,
                            kingest_error *err) {

    *crew = (ki_crew){settings, watch, .team = KI_TEAM(settings->threads),
                      .scratch_pool.lock = PTHREAD_MUTEX_INITIALIZER,
                      .workers = calloc(settings->threads, sizeof *crew->workers)};
    for (size_t i = 0; i < KI_MOST_LANES; i++)
        crew->pools[i] = (ki_pool){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (!crew->workers)
        return ki_out_of_memory(err);
    for (ki_worker *worker = crew->workers; worker < crew->workers + settings->threads; worker++) {
        worker->converter.kernel = settings->kernel;
        worker->scratch.pool = &crew->scratch_pool;
        worker->encoder.pages.level = (int)settings->options.level;
        for (size_t i = 0; i < KI_MOST_LANES; i++)
            worker->arenas[i].pool = &crew->pools[i];
    }
    return KINGEST_OK;
}

void ki_crew_end_reading(ki_crew *crew) {
    ki_team_end(&crew->team);
    for (size_t i = 0; i < KI_MOST_LANES; i++)
        ki_pool_free(&crew->pools[i]);
    for (size_t i = 0; crew->workers && i < crew->settings->threads; i++)
        ki_replay_free(&crew->workers[i].replay);
}

void ki_crew_free(ki_crew *crew) {
    for (size_t w = 0; crew->workers && w < crew->settings->threads; w++) {
        ki_worker *worker = &crew->workers[w];
        ki_block_free(&worker->block);
        ki_converter_free(&worker->converter);
        ki_encoder_free(&worker->encoder);
        ki_decoder_free(&worker->decoder);
        ki_profiler_free(&worker->profiler);
        ki_arena_reset(&worker->scratch);
        ki_buffer *buffers[] = {&worker->lessons, &worker->cells,    &worker->vectors,
                                &worker->bytes,   &worker->verdicts, &worker->keys};
        for (size_t i = 0; i < KI_COUNT(buffers); i++)
            ki_buffer_free(buffers[i]);
        for (size_t i = 0; i < KI_MOST_LANES; i++)
            ki_arena_reset(&worker->arenas[i]);
    }
    ki_pool_free(&crew->scratch_pool);
    ki_crew_end_reading(crew);
    free(crew->workers);
}
