/* What the flags that name columns make of one member's header. */
#pragma once

#include "ingest/settings.h"
#include "ingest/shard.h"

/* Gives a shard whose layout is known its columns, their rules, its tests and its keys. */
kingest_status ki_columns_choose(const ki_settings *settings, ki_shard *shard, kingest_error *err);

bool ki_columns_all_found(const ki_settings *settings);
/* KINGEST_EUSAGE, with the nearest names in these shards, if a flag has named no column yet. */
kingest_status ki_columns_check_flags(const ki_settings *settings, ki_shard *const *shards,
                                      size_t count, kingest_error *err);
