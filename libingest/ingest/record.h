/* A shard as bytes, for a later run. */
#pragma once

#include "base/pack.h"
#include "ingest/shard.h"

/* What sniffing found. */
void ki_record_header(const ki_shard *shard, ki_buffer *out);
kingest_status ki_restore_header(ki_packed *in, ki_shard *shard, kingest_error *err);

/* What reading found, but for the segment. The shard to restore has its columns. */
void ki_record_reading(const ki_shard *shard, ki_buffer *out);
kingest_status ki_restore_reading(ki_packed *in, ki_shard *shard, kingest_error *err);
