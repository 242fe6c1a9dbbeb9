#include "ingest/record.h"

#include <stdlib.h>

void ki_record_header(const ki_shard *shard, ki_buffer *out) {
    ki_layout plain;
    memcpy(&plain, &shard->layout, sizeof plain);
    plain.names = (kingest_strings){0};
    plain.header = (ki_buffer){0};
    KI_PACK(out, plain);
    KI_PACK(out, shard->quotes_are_text);
    ki_pack_strings(out, shard->layout.names);
    ki_pack_span(out, (ki_span){shard->layout.header.data, shard->layout.header.size});
}

kingest_status ki_restore_header(ki_packed *in, ki_shard *shard, kingest_error *err) {
    KI_UNPACK_VALUE(in, shard->layout);
    KI_UNPACK_VALUE(in, shard->quotes_are_text);
    KI_TRY(ki_unpack_strings(in, &shard->layout.names, err));
    ki_span header = ki_unpack_span(in);
    ki_buffer_append(&shard->layout.header, header.data, header.size);
    return ki_buffer_check(&shard->layout.header, err);
}

void ki_record_reading(const ki_shard *shard, ki_buffer *out) {
    KI_PACK(out, shard->checksum);
    KI_PACK(out, shard->among_commas);
    KI_PACK(out, shard->rows);
    ki_buffer_append(out, shard->evidence, shard->column_count * sizeof *shard->evidence);
    ki_pack_strings(out, shard->notes);
}

kingest_status ki_restore_reading(ki_packed *in, ki_shard *shard, kingest_error *err) {
    KI_UNPACK_VALUE(in, shard->checksum);
    KI_UNPACK_VALUE(in, shard->among_commas);
    KI_UNPACK_VALUE(in, shard->rows);
    if (!(shard->evidence = calloc(shard->column_count, sizeof *shard->evidence)))
        return ki_out_of_memory(err);
    ki_unpack(in, shard->evidence, shard->column_count * sizeof *shard->evidence);
    ki_strings_free(&shard->notes);
    return ki_unpack_strings(in, &shard->notes, err);
}
