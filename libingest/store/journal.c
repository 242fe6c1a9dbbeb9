#include "store/journal.h"

#include <dirent.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/pack.h"
#include "base/sync.h"

#define JOURNAL "journal"
#define WORTH_SYNCING (32 * KI_MIB)

/* Before each entry, which is sealed. */
typedef struct {
    ki_digest key;
    uint64_t number; /* that the names of the segment's files start with */
    uint64_t size;
} heading;

typedef struct {
    size_t journal;
    uint64_t offset;
    heading heading;
    bool taken;
} entry;

/* A journal ends where a kill cut it. Adds the segments' numbers to `listed`. */
static kingest_status index_journal(ki_journal *j, const char *folder, ki_set *listed,
                                    kingest_error *err) {
    KI_TRY(ki_strings_add(&j->journals, err, "%s/" JOURNAL, folder));
    int fd = open(j->journals.items[j->journals.count - 1], O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    struct stat info;
    uint64_t end = fd >= 0 && fstat(fd, &info) == 0 ? (uint64_t)info.st_size : 0;
    bool enough_memory = true;
    for (entry e = {.journal = j->journals.count - 1};
         enough_memory && e.offset + sizeof e.heading <= end &&
         pread(fd, &e.heading, sizeof e.heading, (off_t)e.offset) == sizeof e.heading &&
         e.heading.size <= end - e.offset - sizeof e.heading;
         e.offset += e.heading.size) {
        e.offset += sizeof e.heading;
        size_t index = ki_set_add(&j->keys, ki_digest_span(&e.heading.key));
        if (index * sizeof e == j->entries.size)
            KI_PACK(&j->entries, e);
        enough_memory =
            index != KI_NOT_IN_SET && !j->entries.failed &&
            ki_set_add(listed, (ki_span){(const char *)&e.heading.number, 8}) != KI_NOT_IN_SET;
        if (enough_memory)
            ((entry *)j->entries.data)[index] = e;
    }
    if (fd >= 0)
        (void)close(fd); /* read only */
    return enough_memory ? KINGEST_OK : ki_out_of_memory(err);
}

static kingest_status remove_unlisted(void *listed, const char *path, const struct stat *info,
                                      kingest_error *err) {
    const char *name = ki_base_name(path);
    uint64_t number = strtoull(name, NULL, 10);
    bool needed = S_ISDIR(info->st_mode) || !ki_is_digit(*name) ||
                  ki_set_find(listed, (ki_span){(const char *)&number, 8}) != KI_NOT_IN_SET;
    return needed ? KINGEST_OK : ki_remove_tree(path, err);
}

static kingest_status take_stock(ki_journal *j, const char *name, bool alone, kingest_error *err) {
    char *folder = ki_format("%s/%s", j->root, name);
    ki_set listed = {0};
    kingest_status status = folder ? KINGEST_OK : ki_out_of_memory(err);
    if (folder && ki_is_real_folder(folder)) {
        status = index_journal(j, folder, &listed, err);
        if (status == KINGEST_OK && alone)
            status = listed.count ? ki_visit_tree(folder, remove_unlisted, &listed, err)
                                  : ki_remove_tree(folder, err);
    }
    ki_set_free(&listed);
    free(folder);
    return status;
}

static int is_visible(const struct dirent *name) {
    return name->d_name[0] != '.';
}

kingest_status ki_journal_open(ki_journal *j, const ki_output *output, kingest_error *err) {
    *j = (ki_journal){output, .lock = PTHREAD_MUTEX_INITIALIZER, .fd = -1};
    char *root = ki_format("%s/shards", output->state);
    kingest_status status = root ? ki_make_own_folder(root, err) : ki_out_of_memory(err);
    if (status != KINGEST_OK) {
        free(root);
        return status;
    }
    j->root = root;
    struct dirent **names;
    int count = scandir(root, &names, is_visible, alphasort);
    if (count < 0)
        return ki_fail_disk(err, "read", root);
    for (int i = 0; i < count; free(names[i++]))
        if (status == KINGEST_OK)
            status = take_stock(j, names[i]->d_name, !output->shared, err);
    free(names);
    KI_TRY(status);
    /* Names sort by time, so that the latest entry for a key wins. */
    struct timespec now;
    (void)clock_gettime(CLOCK_REALTIME, &now);
    char *folder = ki_format("%s/%011jx%08lx-XXXXXX", root, (intmax_t)now.tv_sec, now.tv_nsec);
    if (!folder)
        return ki_out_of_memory(err);
    /* Unlike mkdtemp(), mkdir() lets in whoever may read the output. */
    if (!mkdtemp(folder) || rmdir(folder) != 0 || mkdir(folder, 0777) != 0) {
        free(folder);
        return ki_fail_disk(err, "create a folder in", root);
    }
    j->folder = folder;
    return KINGEST_OK;
}

/* What shows that the files are as they were: sizes if they were synced, else also checksums. */
static kingest_status pack_proof(const ki_journal *j, kingest_strings files, bool synced,
                                 ki_buffer *out, kingest_error *err) {
    for (size_t i = 0; i < files.count; i++) {
        struct stat info;
        bool present = lstat(files.items[i], &info) == 0 && S_ISREG(info.st_mode);
        uint64_t size = present ? (uint64_t)info.st_size : UINT64_MAX;
        ki_ledger_entry measured = {0};
        if (present && !synced)
            KI_TRY(ki_ledger_measure(&measured, files.items[i], j->output->watch, err));
        KI_PACK(out, size);
        KI_PACK(out, measured.checksum);
    }
    return ki_buffer_check(out, err);
}

static kingest_status sync_present(kingest_strings files, kingest_error *err) {
    kingest_strings present = {0};
    kingest_status status = KINGEST_OK;
    for (size_t i = 0; i < files.count && status == KINGEST_OK; i++)
        if (access(files.items[i], F_OK) == 0)
            status = ki_strings_add(&present, err, "%s", files.items[i]);
    if (status == KINGEST_OK)
        status = ki_sync_paths(present, err);
    ki_strings_free(&present);
    return status;
}

/* Called with the lock. */
static kingest_status append(ki_journal *j, ki_span bytes, kingest_error *err) {
    if (j->fd < 0)
        KI_TRY(ki_open_taking(ki_format("%s/" JOURNAL, j->folder), KI_CREATE, &j->fd, err));
    j->size += bytes.size;
    return ki_write_all(j->fd, bytes.data, bytes.size, j->folder, err);
}

kingest_status ki_journal_stow(ki_journal *j, ki_span bytes, ki_segment *segment,
                               kingest_error *err) {
    heading head = {.number = UINT64_MAX, .size = bytes.size}; /* which no key leads to */
    segment->light.size = (uint32_t)bytes.size;
    segment->light.crc = ki_crc32(0, bytes.data, bytes.size);
    pthread_mutex_lock(&j->lock);
    kingest_status status = append(j, (ki_span){(const char *)&head, sizeof head}, err);
    segment->light.offset = j->size;
    if (status == KINGEST_OK)
        status = append(j, bytes, err);
    pthread_mutex_unlock(&j->lock);
    return status;
}

static kingest_status read_back(const char *beside, char *into, size_t size, uint64_t offset,
                                kingest_error *err) {
    int fd;
    KI_TRY(ki_open_taking(ki_format("%.*s" JOURNAL, (int)(ki_base_name(beside) - beside), beside),
                          O_RDONLY, &fd, err));
    kingest_status status = ki_read_at(fd, into, size, offset, beside, err);
    (void)close(fd); /* read only */
    return status;
}

kingest_status ki_journal_fetch(const ki_segment *segment, char *into, kingest_error *err) {
    KI_TRY(read_back(segment->prefix, into, segment->light.size, segment->light.offset, err));
    if (ki_crc32(0, into, segment->light.size) == segment->light.crc)
        return KINGEST_OK;
    return ki_fail_changed(err, segment->prefix);
}

static bool light_is_whole(const ki_segment *segment) {
    char *bytes = malloc(segment->light.size);
    bool whole = bytes && ki_journal_fetch(segment, bytes, &(kingest_error){0}) == KINGEST_OK;
    free(bytes);
    return whole;
}

kingest_status ki_journal_add(ki_journal *j, ki_digest key, const ki_segment *segment,
                              ki_span record, bool durable, kingest_error *err) {
    bool synced = durable || ki_segment_size(segment) >= WORTH_SYNCING;
    heading head = {key, strtoull(ki_base_name(segment->prefix), NULL, 10), 0};
    kingest_strings files = {0};
    ki_buffer bytes = {0};
    KI_PACK(&bytes, head);
    KI_PACK(&bytes, head);
    KI_PACK(&bytes, synced);
    ki_segment_pack(segment, &bytes);
    ki_pack_span(&bytes, record);
    kingest_status status = ki_segment_files(segment, &files, err);
    if (status == KINGEST_OK && synced)
        status = sync_present(files, err);
    if (status == KINGEST_OK)
        status = pack_proof(j, files, synced, &bytes, err);
    ki_pack_seal(&bytes, sizeof head);
    if (status == KINGEST_OK)
        status = ki_buffer_check(&bytes, err);
    if (status == KINGEST_OK) {
        ((heading *)bytes.data)->size = bytes.size - sizeof head;
        pthread_mutex_lock(&j->lock);
        status = append(j, (ki_span){bytes.data, bytes.size}, err);
        j->added++;
        if (status == KINGEST_OK && durable)
            status = ki_sync_file(j->fd, j->folder, err);
        pthread_mutex_unlock(&j->lock);
    }
    ki_strings_free(&files);
    ki_buffer_free(&bytes);
    return status;
}

static kingest_status unpack_entry(const ki_journal *j, const entry *e, ki_span bytes,
                                   ki_segment *segment, ki_buffer *record, kingest_error *err) {
    ki_packed in = ki_unpack_sealed(bytes);
    heading head;
    bool synced;
    KI_UNPACK_VALUE(&in, head);
    KI_UNPACK_VALUE(&in, synced);
    if (in.failed || memcmp(&head.key, &e->heading.key, sizeof head.key) != 0)
        return KINGEST_OK;
    const char *journal = j->journals.items[e->journal];
    char *prefix = ki_format("%.*s%ju", (int)(ki_base_name(journal) - journal), journal,
                             (uintmax_t)head.number);
    KI_TRY(ki_segment_unpack(&in, prefix, segment, err));
    ki_span own = ki_unpack_span(&in);
    kingest_strings files = {0};
    ki_buffer proof = {0};
    kingest_status status = ki_segment_files(segment, &files, err);
    if (status == KINGEST_OK)
        status = pack_proof(j, files, synced, &proof, err);
    if (status == KINGEST_OK &&
        ki_span_equal(in.rest, (ki_span){proof.size ? proof.data : "", proof.size}) &&
        (!segment->light.size || light_is_whole(segment)))
        ki_buffer_append(record, own.data, own.size);
    ki_strings_free(&files);
    ki_buffer_free(&proof);
    return status == KINGEST_OK ? ki_buffer_check(record, err) : status;
}

kingest_status ki_journal_take(ki_journal *j, ki_digest key, ki_segment *segment, ki_buffer *record,
                               kingest_error *err) {
    size_t index = ki_set_find(&j->keys, ki_digest_span(&key));
    entry *e = index == KI_NOT_IN_SET ? NULL : (entry *)j->entries.data + index;
    if (!e || e->taken)
        return KINGEST_OK;
    e->taken = true;
    const char *path = j->journals.items[e->journal];
    char *bytes = malloc(e->heading.size + 1);
    kingest_status status =
        bytes ? read_back(path, bytes, e->heading.size, e->offset, err) : ki_out_of_memory(err);
    if (status == KINGEST_OK)
        status = unpack_entry(j, e, (ki_span){bytes, e->heading.size}, segment, record, err);
    free(bytes);
    return status;
}

void ki_journal_close(ki_journal *j, ki_keep keep) {
    if (!j->root)
        return;
    /* Nothing here can lose data, and the next run clears what is left. */
    kingest_error ignored;
    (void)ki_close(&j->fd, j->root, &ignored);
    if (keep == KI_KEEP_NONE)
        (void)ki_remove_tree(j->root, &ignored);
    else if (j->folder && (keep == KI_KEEP_EARLIER || !j->added))
        (void)ki_remove_tree(j->folder, &ignored);
    if (!j->output->shared)
        (void)rmdir(j->root); /* if it is empty */
    free(j->root);
    free(j->folder);
    ki_strings_free(&j->journals);
    ki_set_free(&j->keys);
    ki_buffer_free(&j->entries);
}
