#include "kaggle/link.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/crc.h"
#include "base/files.h"
#include "base/pack.h"

#define LONGEST_LINK (64 * KI_KIB)

static uint32_t crc_of(const char *text) {
    return ki_crc32(1, text, strlen(text));
}

/* The first task to find the link stale renews it, while the others wait. */
static kingest_status use_file(ki_link *link, int fd, const char *path, ki_remote *remote,
                               kingest_status (*ask)(ki_remote *, char **, kingest_error *),
                               char **url, ki_buffer *bytes, kingest_error *err) {
    while (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        KI_TRY(ki_watch_check(link->watch, err));
        (void)poll(NULL, 0, 20);
    }
    KI_TRY(ki_read_file(path, LONGEST_LINK, bytes, err));
    ki_packed in = ki_unpack_sealed((ki_span){bytes->data, bytes->size});
    const char *label = ki_unpack_span(&in).data, *shared = ki_unpack_span(&in).data;
    if (!in.failed && strcmp(label, remote->label) == 0 && crc_of(shared) != link->last)
        return (*url = strdup(shared)) ? KINGEST_OK : ki_out_of_memory(err);
    KI_TRY(ask(remote, url, err));
    bytes->size = 0;
    ki_pack_text(bytes, remote->label);
    ki_pack_text(bytes, *url);
    ki_pack_seal(bytes, 0);
    KI_TRY(ki_buffer_check(bytes, err));
    return ftruncate(fd, 0) == 0 ? ki_write_all(fd, bytes->data, bytes->size, path, err)
                                 : ki_fail_disk(err, "write", path);
}

kingest_status ki_link_locate(ki_link *link, ki_remote *remote,
                              kingest_status (*ask)(ki_remote *, char **, kingest_error *),
                              char **url, kingest_error *err) {
    if (!link->folder)
        return ask(remote, url, err);
    char *path = ki_format("%s/link-%08x", link->folder, (unsigned)crc_of(remote->label));
    if (!path)
        return ki_out_of_memory(err);
    /* Another user's link is not for this one, nor is one kept where others could read it. */
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    struct stat info;
    bool is_private = fd >= 0 && fstat(fd, &info) == 0 && !(info.st_mode & 077);
    ki_buffer bytes = {0};
    kingest_status status = is_private ? use_file(link, fd, path, remote, ask, url, &bytes, err)
                                       : ask(remote, url, err);
    if (status == KINGEST_OK) {
        link->last = crc_of(*url);
        status = ki_close(&fd, path, err);
    }
    if (fd >= 0)
        (void)close(fd);
    ki_buffer_free(&bytes);
    free(path);
    return status;
}
