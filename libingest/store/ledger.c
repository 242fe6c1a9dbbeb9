#include "store/ledger.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/md5.h"
#include "base/sync.h"

uint64_t ki_fingerprint(const char *text) {
    ki_md5 md5 = ki_md5_start();
    ki_md5_add(&md5, text, strlen(text));
    uint64_t fingerprint;
    memcpy(&fingerprint, ki_md5_finish(md5).bytes, sizeof fingerprint);
    return fingerprint;
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_path(const void *a, const void *b) {
    const ki_ledger_entry *left = a, *right = b;
    return compare_numbers(left->path, right->path);
}

static int by_group(const void *a, const void *b) {
    const ki_ledger_entry *left = a, *right = b;
    return compare_numbers(left->group, right->group);
}

static int by_path_then_latest(const void *a, const void *b) {
    const ki_ledger_entry *left = a, *right = b;
    int order = by_path(a, b) ? by_path(a, b) : by_group(b, a);
    return order ? order : compare_numbers(right->seal, left->seal);
}

kingest_status ki_ledger_load(ki_ledger *ledger, const char *path, kingest_error *err) {
    if (access(path, F_OK) != 0)
        return KINGEST_OK;
    ki_buffer bytes = {0};
    kingest_status status = ki_read_file(path, 1024 * KI_MIB, &bytes, err);
    ledger->entries = (ki_ledger_entry *)bytes.data;
    ledger->count = bytes.size / sizeof *ledger->entries;
    return status;
}

ki_span ki_ledger_bytes(const ki_ledger *ledger) {
    return (ki_span){(const char *)ledger->entries, ledger->count * sizeof *ledger->entries};
}

void ki_ledger_sort(ki_ledger *ledger, size_t most) {
    ki_ledger_entry *all = ledger->entries;
    size_t kept = 0;
    if (ledger->count)
        qsort(all, ledger->count, sizeof *all, by_path_then_latest);
    for (size_t i = 0; i < ledger->count; i++)
        if (kept < most || all[kept - most].path != all[i].path)
            all[kept++] = all[i];
    ledger->count = kept;
}

ki_ledger_entry *ki_ledger_find(const ki_ledger *ledger, const char *file) {
    if (!ledger->count)
        return NULL;
    ki_ledger_entry wanted = {.path = ki_fingerprint(file)};
    ki_ledger_entry *found =
        bsearch(&wanted, ledger->entries, ledger->count, sizeof wanted, by_path);
    while (found && found > ledger->entries && found[-1].path == wanted.path)
        found--;
    return found;
}

kingest_status ki_ledger_merge(ki_ledger *fresh, const ki_ledger *earlier, kingest_error *err) {
    size_t size = sizeof *fresh->entries, count = fresh->count;
    ki_ledger_entry *all = reallocarray(fresh->entries, count + earlier->count + 1, size);
    if (!all)
        return ki_out_of_memory(err);
    qsort(all, count, size, by_group);
    for (size_t i = 0; i < earlier->count; i++)
        if (!bsearch(&earlier->entries[i], all, fresh->count, size, by_group))
            all[count++] = earlier->entries[i];
    *fresh = (ki_ledger){all, count};
    ki_ledger_sort(fresh, 1);
    return KINGEST_OK;
}

static void stamp(ki_ledger_entry *entry, const struct stat *info, uint64_t checksum) {
    entry->size = (uint64_t)info->st_size;
    entry->mtime = ki_nanoseconds(info->st_mtim);
    entry->ctime = ki_nanoseconds(info->st_ctim);
    entry->checksum = checksum;
}

kingest_status ki_ledger_confirm(ki_ledger_entry *entry, const ki_ledger_entry *known,
                                 const char *path, kingest_error *err) {
    struct stat info;
    if (stat(path, &info) != 0)
        return ki_fail_disk(err, "read", path);
    stamp(entry, &info, known->checksum);
    return entry->size == known->size ? KINGEST_OK : ki_fail_changed(err, path);
}

static kingest_status measure(ki_ledger_entry *entry, int fd, const char *path, ki_watch *watch,
                              kingest_error *err) {
    struct stat info;
    if (fstat(fd, &info) != 0)
        return ki_fail_disk(err, "read", path);
    stamp(entry, &info, 0);
    char piece[64 * KI_KIB];
    for (uint64_t at = 0; at < entry->size; at += sizeof piece) {
        size_t count = KI_MIN(sizeof piece, entry->size - at);
        KI_TRY(ki_watch_check(watch, err));
        KI_TRY(ki_read_at(fd, piece, count, at, path, err));
        entry->checksum = ki_crc32((uint32_t)entry->checksum, piece, count);
    }
    return KINGEST_OK;
}

kingest_status ki_ledger_measure(ki_ledger_entry *entry, const char *path, ki_watch *watch,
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

/* No program can restore a ctime, as it can an mtime. */
bool ki_ledger_holds(ki_ledger_entry *entry, const char *path, const struct stat *info,
                     ki_watch *watch, bool *retimed) {
    if (!S_ISREG(info->st_mode) || entry->size != (uint64_t)info->st_size)
        return false;
    if (entry->mtime == ki_nanoseconds(info->st_mtim) &&
        (!entry->ctime || entry->ctime == ki_nanoseconds(info->st_ctim)))
        return true;
    ki_ledger_entry now;
    kingest_error ignored;
    if (ki_ledger_measure(&now, path, watch, &ignored) != KINGEST_OK ||
        now.checksum != entry->checksum)
        return false;
    /* Being moved into place changes a ctime too. A small file is sooner read again than noted. */
    *retimed |= entry->mtime != now.mtime || entry->size > KI_MIB;
    entry->mtime = now.mtime;
    entry->ctime = entry->ctime ? now.ctime : 0;
    return true;
}

uint64_t ki_seal_start(uint64_t origin) {
    return ki_hash_evenly(origin, 0) | 1;
}

/* Even numbers keep a seal odd, and so never 0. */
uint64_t ki_seal_add(uint64_t seal, const ki_ledger_entry *entry) {
    return seal + 2 * ki_hash_evenly(entry->path, ki_hash_evenly(entry->size, entry->checksum));
}
