#include "ingest/copy.h"

#include "base/pack.h"

/* A path that the user typed may be absolute, or climb. */
static const char *place_of(const ki_input *input, const ki_member *member) {
    bool typed =
        member->named || (input->file_count && (*member->path == '/' || *member->path == '.'));
    return typed ? ki_base_name(member->path) : member->path;
}

static kingest_status open_extractor(ki_copies *copies, kingest_error *err) {
    return copies->extractor ? KINGEST_OK
                             : ki_extractor_for_output(copies->output, &copies->extractor, err);
}

static void count(ki_copies *copies, const char *place, const char *origin) {
    ki_pack_text(&copies->record, place);
    ki_pack_text(&copies->record, origin);
    copies->count++;
}

/* What is in a file's way is for the copying to tell. */
static kingest_status check(ki_copies *copies, const char *place, const char *origin,
                            bool *in_place, kingest_error *err) {
    uint64_t size = KINGEST_UNKNOWN_SIZE;
    kingest_status status = open_extractor(copies, err);
    if (status == KINGEST_OK)
        status = ki_extract_check(copies->extractor, place, origin, &size, err);
    *in_place = status == KINGEST_OK && size != KINGEST_UNKNOWN_SIZE;
    if (*in_place)
        count(copies, place, origin);
    return status == KINGEST_EDATA || status == KINGEST_EUSAGE ? KINGEST_OK : status;
}

kingest_status ki_copies_check(ki_copies *copies, const ki_input *input, const ki_member *member,
                               bool *in_place, kingest_error *err) {
    pthread_mutex_lock(&copies->lock);
    kingest_status status = check(copies, place_of(input, member), member->identity, in_place, err);
    pthread_mutex_unlock(&copies->lock);
    return status;
}

kingest_status ki_copies_add(ki_copies *copies, const ki_input *input, const ki_member *member,
                             ki_source *source, kingest_error *err) {
    const char *place = place_of(input, member);
    uint64_t size;
    pthread_mutex_lock(&copies->lock);
    kingest_status status = open_extractor(copies, err);
    if (status == KINGEST_OK)
        status = ki_extract(copies->extractor, place, member->identity, source,
                            copies->output->watch, &size, err);
    if (status == KINGEST_OK)
        count(copies, place, member->identity);
    pthread_mutex_unlock(&copies->lock);
    return status;
}

kingest_status ki_copies_restore(ki_copies *copies, ki_span record, bool *in_place,
                                 kingest_error *err) {
    *in_place = true;
    for (ki_packed in = {.rest = record}; in.rest.size && *in_place;) {
        const char *place = ki_unpack_span(&in).data, *origin = ki_unpack_span(&in).data;
        KI_TRY(check(copies, place, origin, in_place, err));
    }
    if (!*in_place)
        copies->count = copies->record.size = 0;
    return KINGEST_OK;
}

void ki_copies_free(ki_copies *copies) {
    ki_extractor_free(copies->extractor);
    ki_buffer_free(&copies->record);
}
