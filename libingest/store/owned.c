#include "store/owned.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"

#define MAGIC "PAR1"
#define OUR_NAME "kingest version "
/* Enough for what follows the writer's name in the footer of the widest table. */
#define FOOTER_TAIL (512 * KI_KIB)

typedef struct {
    const ki_output *output;
    const char *table;
    ki_ledger *outgoing;
    uint64_t seal;     /* of the files so far */
    uint64_t recorded; /* the seal that they were published with */
    bool retimed;
} table_walk;

char *ki_rejected_file(const char *table) {
    return ki_format(KI_REJECTED_FOLDER "/%s.jsonl", table);
}

static kingest_status visit_below(table_walk *walk, const char *file, ki_tree_visitor *visit,
                                  kingest_error *err) {
    char *path = file ? ki_format("%s/%s", walk->output->folder, file) : NULL;
    kingest_status status = path ? ki_visit_tree(path, visit, walk, err) : ki_out_of_memory(err);
    free(path);
    return status;
}

static kingest_status visit_table(table_walk *walk, ki_tree_visitor *visit, kingest_error *err) {
    KI_TRY(visit_below(walk, walk->table, visit, err));
    if (!ki_is_real_folder(walk->output->rejected))
        return KINGEST_OK;
    char *rejected = ki_rejected_file(walk->table);
    kingest_status status = visit_below(walk, rejected, visit, err);
    free(rejected);
    return status;
}

/* Damage does not turn a part into a whole Parquet file by another writer. Saving over it does. */
static bool may_be_damaged(const char *path, uint64_t size) {
    size_t count = KI_MIN(size, FOOTER_TAIL), magic = strlen(MAGIC);
    char *tail = malloc(FOOTER_TAIL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    kingest_error ignored;
    bool damaged = tail && fd >= 0 &&
                   ki_read_at(fd, tail, count, size - count, path, &ignored) == KINGEST_OK &&
                   (count < 3 * magic || memcmp(tail + count - magic, MAGIC, magic) != 0 ||
                    memmem(tail, count, OUR_NAME, strlen(OUR_NAME)));
    if (fd >= 0)
        (void)close(fd); /* read only */
    free(tail);
    return damaged;
}

static ki_ledger_entry *entry_for(const ki_output *output, const char *path,
                                  const struct stat *info) {
    const char *file = path + strlen(output->folder) + 1;
    return S_ISREG(info->st_mode) ? ki_ledger_find(&output->ledger, file) : NULL;
}

static const ki_ledger_entry *entry_if_ours(const ki_output *output, const char *path,
                                            const struct stat *info) {
    const ki_ledger_entry *entry = entry_for(output, path, info);
    uint64_t size = (uint64_t)info->st_size;
    bool ours = entry && (entry->size == size || (entry->seal && may_be_damaged(path, size)));
    return ours ? entry : NULL;
}

static kingest_status check_file(void *user, const char *path, const struct stat *info,
                                 kingest_error *err) {
    const table_walk *walk = user;
    if (S_ISDIR(info->st_mode))
        return KINGEST_OK;
    const ki_ledger_entry *entry = entry_if_ours(walk->output, path, info);
    if (!entry)
        return ki_fail(err, KINGEST_EUSAGE,
                       "%s is in the way: kingest did not write it. Move it, or choose another "
                       "folder with -o",
                       path);
    if (!walk->outgoing)
        return KINGEST_OK;
    ki_ledger_entry *listed = KI_ADD(walk->outgoing->entries, walk->outgoing->count);
    if (!listed)
        return ki_out_of_memory(err);
    *listed = (ki_ledger_entry){
        .path = entry->path, .group = entry->group, .size = (uint64_t)info->st_size};
    return KINGEST_OK;
}

kingest_status ki_list_outgoing(const ki_output *output, const char *table, ki_ledger *outgoing,
                                kingest_error *err) {
    table_walk walk = {.output = output, .table = table, .outgoing = outgoing};
    return visit_table(&walk, check_file, err);
}

kingest_status ki_output_check(const ki_output *output, const char *table, kingest_error *err) {
    return ki_list_outgoing(output, table, NULL, err);
}

bool ki_output_wrote(const ki_output *output, const char *file) {
    char path[PATH_MAX];
    struct stat info;
    (void)snprintf(path, sizeof path, "%s/%s", output->folder, file);
    return ki_ledger_find(&output->ledger, file) && lstat(path, &info) == 0 &&
           entry_if_ours(output, path, &info);
}

/* Fails, with no message, at the first file that is not as it was published. */
static kingest_status seal_file(void *user, const char *path, const struct stat *info,
                                kingest_error *err) {
    (void)err;
    table_walk *walk = user;
    if (S_ISDIR(info->st_mode))
        return KINGEST_OK;
    ki_ledger_entry *entry = entry_for(walk->output, path, info);
    if (!entry || !entry->seal ||
        !ki_ledger_holds(entry, path, info, walk->output->watch, &walk->retimed))
        return KINGEST_EDATA;
    walk->seal = ki_seal_add(walk->seal, entry);
    walk->recorded = entry->seal;
    return KINGEST_OK;
}

bool ki_output_intact(ki_output *output, const char *table, uint64_t origin) {
    table_walk walk = {.output = output, .table = table, .seal = ki_seal_start(origin)};
    kingest_error ignored;
    bool intact = visit_table(&walk, seal_file, &ignored) == KINGEST_OK;
    output->retimed |= walk.retimed;
    return intact && walk.seal == walk.recorded;
}
