#include "source/source.h"

kingest_status ki_source_fill(ki_source *source, void *into, size_t capacity, size_t *got,
                              kingest_error *err) {
    *got = 0;
    for (size_t step = 1; step && *got < capacity; *got += step)
        KI_TRY(source->read(source, (char *)into + *got, capacity - *got, &step, err));
    return KINGEST_OK;
}

void ki_source_free(ki_source *source) {
    if (source)
        source->free(source);
}
