#include "store/manifest.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/sync.h"
#include "store/ledger.h"

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_path(const void *a, const void *b) {
    const ki_manifest_entry *left = a, *right = b;
    return compare_numbers(left->path, right->path);
}

static int by_path_sealed_first(const void *a, const void *b) {
    const ki_manifest_entry *left = a, *right = b;
    return left->path != right->path ? by_path(a, b) : compare_numbers(right->seal, left->seal);
}

static int by_table(const void *a, const void *b) {
    const ki_manifest_entry *left = a, *right = b;
    return compare_numbers(left->table, right->table);
}

kingest_status ki_manifest_load(ki_manifest *manifest, const char *path, kingest_error *err) {
    if (access(path, F_OK) != 0)
        return KINGEST_OK;
    ki_buffer bytes = {0};
    kingest_status status = ki_read_file(path, 1024 * KI_MIB, &bytes, err);
    manifest->entries = (ki_manifest_entry *)bytes.data;
    manifest->count = bytes.size / sizeof *manifest->entries;
    return status;
}

ki_span ki_manifest_bytes(const ki_manifest *manifest) {
    return (ki_span){(const char *)manifest->entries, manifest->count * sizeof *manifest->entries};
}

ki_manifest_entry *ki_manifest_find(const ki_manifest *manifest, const char *file) {
    ki_manifest_entry wanted = {.path = ki_fingerprint(file)};
    if (!manifest->count)
        return NULL;
    return bsearch(&wanted, manifest->entries, manifest->count, sizeof wanted, by_path);
}

kingest_status ki_manifest_merge(ki_manifest *fresh, const ki_manifest *earlier,
                                 kingest_error *err) {
    size_t size = sizeof *fresh->entries, count = fresh->count;
    ki_manifest_entry *all = reallocarray(fresh->entries, count + earlier->count + 1, size);
    if (!all)
        return ki_out_of_memory(err);
    qsort(all, count, size, by_table);
    for (size_t i = 0; i < earlier->count; i++)
        if (!bsearch(&earlier->entries[i], all, fresh->count, size, by_table))
            all[count++] = earlier->entries[i];
    qsort(all, count, size, by_path_sealed_first);
    *fresh = (ki_manifest){all, 0};
    for (size_t i = 0; i < count; i++)
        if (!fresh->count || all[fresh->count - 1].path != all[i].path)
            all[fresh->count++] = all[i];
    return KINGEST_OK;
}

uint64_t ki_times_of(const struct stat *info) {
    const struct timespec *written = &info->st_mtim, *changed = &info->st_ctim;
    return ki_hash_evenly(ki_hash_evenly((uint64_t)written->tv_sec, (uint64_t)written->tv_nsec),
                          ki_hash_evenly((uint64_t)changed->tv_sec, (uint64_t)changed->tv_nsec));
}

static kingest_status measure(ki_manifest_entry *entry, int fd, const char *path, ki_watch *watch,
                              kingest_error *err) {
    struct stat info;
    if (fstat(fd, &info) != 0)
        return ki_fail_disk(err, "read", path);
    entry->size = (uint64_t)info.st_size;
    entry->times = ki_times_of(&info);
    entry->checksum = 0;
    char piece[64 * KI_KIB];
    for (uint64_t at = 0; at < entry->size; at += sizeof piece) {
        size_t count = KI_MIN(sizeof piece, entry->size - at);
        KI_TRY(ki_watch_check(watch, err));
        KI_TRY(ki_read_at(fd, piece, count, at, path, err));
        entry->checksum = ki_crc32((uint32_t)entry->checksum, piece, count);
    }
    return KINGEST_OK;
}

kingest_status ki_manifest_measure(ki_manifest_entry *entry, const char *path, ki_watch *watch,
                                   kingest_error *err) {
    int fd;
    KI_TRY(ki_open_taking(strdup(path), O_RDONLY, &fd, err));
    /* The disk can write a new file while we read it. Small ones are better written together. */
    if (lseek(fd, 0, SEEK_END) > (off_t)KI_MIB)
        ki_start_writeback(fd);
    kingest_status status = measure(entry, fd, path, watch, err);
    (void)close(fd); /* read only */
    return status;
}

uint64_t ki_seal_start(uint64_t origin) {
    return ki_hash_evenly(origin, 0) | 1;
}

/* Even numbers keep a seal odd, and so never 0. */
uint64_t ki_seal_add(uint64_t seal, const ki_manifest_entry *entry) {
    return seal + 2 * ki_hash_evenly(entry->path, ki_hash_evenly(entry->size, entry->checksum));
}
