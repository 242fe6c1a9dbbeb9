#include "base/md5.h"

#include <endian.h>
#include <math.h>
#include <pthread.h>

#include "base/buffer.h"

static uint32_t sines[64];

static void fill_sines(void) {
    for (int i = 0; i < 64; i++)
        sines[i] = (uint32_t)ldexp(fabs(sin(i + 1)), 32);
}

ki_md5 ki_md5_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_sines);
    return (ki_md5){.state = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476}};
}

static void mix_block(ki_md5 *md5) {
    static const int turns[4][4] = {
        {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    uint32_t words[16], a = md5->state[0], b = md5->state[1], c = md5->state[2], d = md5->state[3];
    memcpy(words, md5->block, sizeof words);
#pragma GCC unroll 64
    for (int step = 0; step < 64; step++) {
        const uint32_t mixes[] = {d ^ (b & (c ^ d)), c ^ (d & (b ^ c)), b ^ c ^ d, c ^ (b | ~d)};
        const int picks[] = {step, 5 * step + 1, 3 * step + 5, 7 * step};
        int round = step / 16, turn = turns[round][step % 4];
        uint32_t sum = a + sines[step] + le32toh(words[picks[round] % 16]) + mixes[round];
        a = d;
        d = c;
        c = b;
        b += sum << turn | sum >> (32 - turn);
    }
    md5->state[0] += a;
    md5->state[1] += b;
    md5->state[2] += c;
    md5->state[3] += d;
}

void ki_md5_add(ki_md5 *md5, const void *bytes, size_t count) {
    for (size_t done = 0, step; done < count; done += step) {
        size_t used = md5->size % KI_MD5_BLOCK;
        step = KI_MIN(count - done, KI_MD5_BLOCK - used);
        memcpy(md5->block + used, (const char *)bytes + done, step);
        md5->size += step;
        if (used + step == KI_MD5_BLOCK)
            mix_block(md5);
    }
}

ki_digest ki_md5_finish(ki_md5 md5) {
    static const unsigned char padding[KI_MD5_BLOCK] = {0x80};
    uint64_t bits = htole64(md5.size * 8);
    ki_md5_add(&md5, padding, KI_MD5_BLOCK - (md5.size + sizeof bits) % KI_MD5_BLOCK);
    ki_md5_add(&md5, &bits, sizeof bits);
    ki_digest digest;
    for (size_t i = 0; i < KI_MD5_SIZE; i++)
        digest.bytes[i] = (unsigned char)(md5.state[i / 4] >> (i % 4 * 8));
    return digest;
}
