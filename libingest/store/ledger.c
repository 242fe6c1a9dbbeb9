#include "store/ledger.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/md5.h"

static uint64_t fingerprint_with(const char *text, const void *more, size_t count) {
    ki_md5 md5 = ki_md5_start();
    ki_md5_add(&md5, text, strlen(text));
    ki_md5_add(&md5, more, count);
    uint64_t fingerprint;
    memcpy(&fingerprint, ki_md5_finish(md5).bytes, sizeof fingerprint);
    return fingerprint;
}

uint64_t ki_fingerprint(const char *text) {
    return fingerprint_with(text, NULL, 0);
}

static uint64_t fingerprint_file(const char *file, const struct stat *info) {
    const int64_t state[] = {info->st_size, info->st_mtim.tv_sec, info->st_mtim.tv_nsec};
    return fingerprint_with(file, state, sizeof state);
}

static int compare_entries(const void *a, const void *b) {
    const ki_ledger_entry *left = a, *right = b;
    return (left->file > right->file) - (left->file < right->file);
}

kingest_status ki_ledger_load(ki_ledger *ledger, kingest_error *err) {
    if (access(ledger->path, F_OK) != 0)
        return KINGEST_OK;
    ki_buffer bytes = {0};
    kingest_status status = ki_read_file(ledger->path, SIZE_MAX, &bytes, err);
    ledger->entries = (ki_ledger_entry *)bytes.data;
    ledger->count = bytes.size / sizeof *ledger->entries;
    if (ledger->count)
        qsort(ledger->entries, ledger->count, sizeof *ledger->entries, compare_entries);
    return status;
}

const ki_ledger_entry *ki_ledger_find(const ki_ledger *ledger, const char *file,
                                      const struct stat *info) {
    ki_ledger_entry wanted = {.file = fingerprint_file(file, info)};
    if (!ledger->count)
        return NULL;
    return bsearch(&wanted, ledger->entries, ledger->count, sizeof wanted, compare_entries);
}

kingest_status ki_ledger_add(const ki_ledger *ledger, const char *file, const struct stat *info,
                             uint64_t origin, kingest_error *err) {
    ki_ledger_entry entry = {fingerprint_file(file, info), origin};
    int fd = open(ledger->path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (fd < 0)
        return ki_fail_disk(err, "open", ledger->path);
    kingest_status status = ki_write_all(fd, &entry, sizeof entry, ledger->path, err);
    if (close(fd) != 0 && status == KINGEST_OK)
        status = ki_fail_disk(err, "write", ledger->path);
    return status;
}

void ki_ledger_free(ki_ledger *ledger) {
    free(ledger->path);
    free(ledger->entries);
}
