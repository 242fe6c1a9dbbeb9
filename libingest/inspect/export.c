#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "inspect/inspector.h"
#include "inspect/lines.h"
#include "kingest/inspect.h"

typedef struct {
    ki_inspector inspector;
    ki_stored_table table;
    bool excel;
    pthread_mutex_t lock; /* for the table and these two */
    size_t groups;
    uint64_t rows;
} job;

static kingest_status claim(job *e, ki_row_group *group, size_t *number, kingest_error *err) {
    pthread_mutex_lock(&e->lock);
    kingest_status status = ki_stored_next(&e->table, group, err);
    *number = e->groups++;
    e->rows += group->rows;
    pthread_mutex_unlock(&e->lock);
    return status;
}

static kingest_status write_groups(job *e, ki_hand *hand, ki_lines *lines, ki_row_group *group) {
    for (size_t number;;) {
        KI_TRY(claim(e, group, &number, &hand->err));
        if (!group->rows)
            return KINGEST_OK;
        KI_TRY(ki_lines_start(lines, &hand->unpacker, group, &hand->err));
        for (size_t left = group->rows, rows; left; left -= rows) {
            KI_TRY(ki_lines_more(lines, &hand->text, &rows, &hand->err));
            KI_TRY(ki_inspector_write(&e->inspector, hand, number, rows == left));
        }
        ki_watch_advance(&e->inspector.watch, group->bytes, (int64_t)group->rows);
    }
}

static kingest_status take_part(void *shared, ki_hand *hand, size_t number) {
    (void)number;
    job *e = shared;
    ki_lines lines = {&e->table, .excel = e->excel};
    ki_row_group group = {0};
    kingest_status status = write_groups(e, hand, &lines, &group);
    ki_lines_free(&lines);
    ki_row_group_free(&group);
    return status;
}

static kingest_status write_csv(job *e, int fd, const char *name, kingest_error *err) {
    ki_inspector *inspector = &e->inspector;
    inspector->fd = fd;
    inspector->fd_name = name;
    ki_lines_header(&e->table, e->excel, &inspector->hands->text);
    KI_TRY(ki_inspector_write_now(inspector, &inspector->hands->text, err));
    return ki_inspector_run(inspector, inspector->team.size, SIZE_MAX, take_part, e, err);
}

static kingest_status write_and_close(job *e, int fd, const char *name, kingest_error *err) {
    kingest_status status = write_csv(e, fd, name, err);
    return close(fd) != 0 && status == KINGEST_OK ? ki_fail_disk(err, "write", name) : status;
}

static kingest_status check_free(const kingest_options *options, kingest_error *err) {
    struct stat info;
    return options->force || lstat(options->out, &info) != 0
               ? KINGEST_OK
               : ki_fail(err, KINGEST_EUSAGE, "%s is there already. Pass --force to overwrite it",
                         options->out);
}

static kingest_status write_whole(job *e, const char *path, const char *draft, kingest_error *err) {
    const kingest_options *options = e->inspector.options;
    KI_TRY(check_free(options, err));
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return ki_fail_disk(err, "create", options->out);
    kingest_status status = write_and_close(e, fd, options->out, err);
    if (status == KINGEST_OK)
        status = check_free(options, err);
    if (status == KINGEST_OK && rename(draft, path) != 0)
        status = ki_fail_disk(err, "replace", options->out);
    if (status != KINGEST_OK)
        (void)unlink(draft);
    return status;
}

/* A device or a named pipe is written to, and a link keeps pointing to the file. */
static kingest_status write_file(job *e, const char *out, kingest_error *err) {
    struct stat info;
    int fd;
    if (stat(out, &info) == 0 && !S_ISREG(info.st_mode)) {
        KI_TRY(ki_open_taking(strdup(out), O_WRONLY, &fd, err));
        return write_and_close(e, fd, out, err);
    }
    char *real = realpath(out, NULL);
    char *draft = ki_format("%s.%d.tmp", real ? real : out, (int)gettid());
    kingest_status status =
        draft ? write_whole(e, real ? real : out, draft, err) : ki_out_of_memory(err);
    free(draft);
    free(real);
    return status;
}

kingest_status kingest_export(const char *table, const kingest_options *options, bool excel, int fd,
                              kingest_exported *exported, kingest_error *err) {
    job e = {.excel = excel, .lock = PTHREAD_MUTEX_INITIALIZER};
    kingest_status status = ki_inspector_init(&e.inspector, options, err);
    options = e.inspector.options;
    if (status == KINGEST_OK)
        status = ki_stored_open(&e.table, table, options->columns, err);
    if (status == KINGEST_OK)
        status =
            options->out ? write_file(&e, options->out, err) : write_csv(&e, fd, "the output", err);
    if (exported)
        *exported = (kingest_exported){e.rows, e.inspector.written};
    ki_stored_close(&e.table);
    ki_inspector_free(&e.inspector);
    return status;
}
