/* Checks an object against its x-goog-hash header, as its bytes go by. */
#pragma once

#include "base/md5.h"
#include "source/http.h"

typedef struct {
    enum { KI_HASH_NONE, KI_HASH_CRC32C, KI_HASH_MD5 } kind;
    char stated[40]; /* "crc32c:BASE64" or "md5:BASE64" */
    uint64_t size;   /* of the start of the object that has been added */
    uint32_t crc;
    ki_md5 md5;
} ki_hash;

/* Takes the CRC32C where there is one, since it is many times faster. */
void ki_hash_init(ki_hash *hash, const ki_answer *answer);
/* `bytes` lie at `offset`. Only those that continue what has been added count. */
void ki_hash_add(ki_hash *hash, uint64_t offset, const void *bytes, size_t count);
/* Whether the bytes so far are the whole object. True if there is no hash. */
bool ki_hash_matches(const ki_hash *hash);
