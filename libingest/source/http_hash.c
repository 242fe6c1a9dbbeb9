#include "source/http_hash.h"

#include <endian.h>
#include <stdio.h>

#include "base/base64.h"
#include "base/text.h"

#ifdef KI_HAVE_ISAL
#include <isa-l/crc.h>

static uint32_t crc32c(uint32_t crc, const unsigned char *bytes, size_t count) {
    return ~crc32_iscsi((unsigned char *)bytes, (int)count, ~crc);
}
#else
static uint32_t crc_table[256];

static void fill_crc_table(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        crc_table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            crc_table[byte] = crc_table[byte] >> 1 ^ (crc_table[byte] & 1 ? 0x82F63B78 : 0);
    }
}

static uint32_t crc32c(uint32_t crc, const unsigned char *bytes, size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_crc_table);
    crc = ~crc;
    for (size_t i = 0; i < count; i++)
        crc = crc >> 8 ^ crc_table[(crc ^ bytes[i]) & 0xFF];
    return ~crc;
}
#endif

static bool find_hash(const char *header, const char *name, ki_hash *hash) {
    const char *found = strstr(header, name);
    if (!found)
        return false;
    snprintf(hash->stated, sizeof hash->stated, "%.*s", (int)strcspn(found, ", "), found);
    hash->stated[strlen(name) - 1] = ':';
    return true;
}

void ki_hash_init(ki_hash *hash, const ki_answer *answer) {
    const char *header = ki_answer_is_transcoded(answer) ? "" : answer->hashes;
    *hash = (ki_hash){.md5 = ki_md5_start()};
    if (find_hash(header, "crc32c=", hash))
        hash->kind = KI_HASH_CRC32C;
    else if (find_hash(header, "md5=", hash))
        hash->kind = KI_HASH_MD5;
}

void ki_hash_add(ki_hash *hash, uint64_t offset, const void *bytes, size_t count) {
    if (offset > hash->size || offset + count <= hash->size)
        return;
    const unsigned char *fresh = (const unsigned char *)bytes + (hash->size - offset);
    count -= hash->size - offset;
    hash->size += count;
    if (hash->kind == KI_HASH_CRC32C)
        hash->crc = crc32c(hash->crc, fresh, count);
    else if (hash->kind == KI_HASH_MD5)
        ki_md5_add(&hash->md5, fresh, count);
}

/* Padding is ignored. */
static bool spells(const char *stated, const unsigned char *digest, size_t size) {
    const char *text = strchr(stated, ':') + 1;
    char expected[KI_BASE64_SIZE(KI_MD5_SIZE) + 1] = {0};
    ki_base64(digest, size, expected);
    return ki_span_equal((ki_span){text, strcspn(text, "=")},
                         (ki_span){expected, strcspn(expected, "=")});
}

bool ki_hash_matches(const ki_hash *hash) {
    if (hash->kind == KI_HASH_MD5)
        return spells(hash->stated, ki_md5_finish(hash->md5).bytes, KI_MD5_SIZE);
    uint32_t crc = htobe32(hash->crc);
    return hash->kind == KI_HASH_NONE || spells(hash->stated, (unsigned char *)&crc, sizeof crc);
}
