/* Visits every file of an input, through folders, archives and compression. */
#pragma once

#include "base/team.h"
#include "base/watch.h"
#include "source/file.h"

#define KI_MAX_NESTING 4
/* A local SRC that is no path is a glob if it has one of these. */
#define KI_GLOB_MARKS "*?[{"

typedef struct {
    char *path;
    size_t hidden; /* the length of the folder that the user named, which members do not show */
    ki_stamp stamp;
} ki_local_file;

/* What one SRC stands for: a blob, or else the files of a folder or a glob, as first listed. */
typedef struct {
    char *name; /* for the default output folder: "titanic", "train" */
    ki_blob *blob;
    ki_local_file *files;
    size_t file_count;
    bool named; /* the user named this one file, rather than a folder, a glob or a bundle */
} ki_input;

/* A file, folder, glob, named pipe or "-". KINGEST_EUSAGE if nothing is there. */
kingest_status ki_input_open_local(const char *spec, ki_watch *watch, ki_input *out,
                                   kingest_error *err);
/* Sets `name` and `named`, for the one file that the user named. */
kingest_status ki_input_name_after_blob(ki_input *input, kingest_error *err);
/* Accepts a zeroed or half-built input. */
void ki_input_close(ki_input *input);
bool ki_input_repeatable(const ki_input *input);

#define KI_CHECKSUM_SIZE 16

typedef struct {
    /* Valid UTF-8, with slashes, and not to be trusted as a place on disk. A file or a glob's match
     * has the path as typed ("stdin" for "-"); a folder's file, its path from that folder; an
     * archive's member, its name there. A nested archive counts as a folder
     * ("train.csv.zip/train.csv"), and a compressed file keeps its name ("train.csv.gz"). A name
     * that an archive repeats gets a folder of its own ("duplicate-7/train.csv"). */
    const char *path;
    /* In `choose`, of the file as it is; in `read`, of what the source gives. Either may be
     * KINGEST_UNKNOWN_SIZE. */
    uint64_t size;
    int64_t modified;                /* seconds since 1970, or 0 */
    char checksum[KI_CHECKSUM_SIZE]; /* in `read`: "crc32:1a2b3c4d" from a zip's directory, or "" */
    const char *identity; /* changes when the file or the blob that holds it does; or NULL */
    size_t thread;        /* of the visitor's team, that it is given on */
    bool sole;    /* in `read`: the input is a folder or a zip, and nothing else was chosen of it */
    bool named;   /* it is the whole of an input that the user named */
    bool archive; /* its name says zip, tar or 7z: KI_UNPACK would visit its members */
} ki_member;

typedef enum {
    KI_SKIP,      /* not read; not transferred either, where the input has ranges */
    KI_UNPACK,    /* decompressed; an archive is entered, and its members are chosen in turn */
    KI_PEEK,      /* as KI_UNPACK, but `read` will want only about the first MiB */
    KI_AS_STORED, /* byte for byte, even if it is compressed or an archive */
} ki_choice;

typedef struct {
    void *user;
    /* Called once for each file, in order, and where there is a directory, before any is read.
     * An input that is itself one archive is entered without asking. */
    kingest_status (*choose)(void *user, const ki_member *member, ki_choice *choice,
                             kingest_error *err);
    /* Gets each chosen file, in order, and may stop before its end. A member that cannot be opened
     * (encrypted, unsupported, nested too deep) gets a source whose first read says why. Returning
     * KINGEST_OK after a read error goes on to the next member if the archive allows that, and
     * otherwise ends the walk with that error. Any other status ends the walk. */
    kingest_status (*read)(void *user, const ki_member *member, ki_choice choice, ki_source *source,
                           kingest_error *err);
    /* Where a 7z that cannot be read in place is copied for a while; NULL for $TMPDIR or /tmp. */
    const char *spool_folder;
    /* With a team, the files of a folder and the members of a local zip are visited side by side,
     * so the order above holds only within each of them. */
    ki_team *team;
    size_t thread; /* that calls ki_walk() */
} ki_visitor;

/* KINGEST_OK means that no member was missed, but for those of a broken inner archive, which `read`
 * got as one failing member. After an error, trust no member: the checksum of a compressed tar
 * comes only after the last of them. Reports bytes to `watch`. A repeatable input may be
 * walked again. Folders, links in archives, and litter such as __MACOSX are not members. */
kingest_status ki_walk(ki_input *input, const ki_visitor *visitor, ki_watch *watch,
                       kingest_error *err);

/* The length of `name` without its compression and archive extensions: 9 for "train.csv.gz". */
size_t ki_unpacked_length(const char *name);
