/* MD5 (RFC 1321), which none of our libraries exports. It finds damage, and is no defence. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { KI_MD5_SIZE = 16, KI_MD5_BLOCK = 64 };

typedef struct {
    uint32_t state[4];
    uint64_t size;
    unsigned char block[KI_MD5_BLOCK];
} ki_md5;

typedef struct {
    unsigned char bytes[KI_MD5_SIZE];
} ki_digest;

ki_md5 ki_md5_start(void);
void ki_md5_add(ki_md5 *md5, const void *bytes, size_t count);
ki_digest ki_md5_finish(ki_md5 md5);
