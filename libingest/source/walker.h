/* What the readers of each kind of archive share with the walk. */
#pragma once

#include "source/cursor.h"
#include "source/names.h"
#include "source/packing.h"
#include "source/walk.h"

/* The first range for a member that is only peeked at. It mostly unpacks to over a MiB, and
 * otherwise the next range, which doubles it, is enough. */
#define KI_PEEK_RANGE (576 * KI_KIB)

typedef struct {
    const ki_visitor *visitor;
    ki_watch *watch;
    size_t thread;
    const char *identity;
    size_t hidden;   /* the bytes of each label that its member's path leaves out */
    int depth;       /* how many archives are open */
    bool stopped;    /* the visitor has ended the walk */
    bool unverified; /* the visitor has bytes whose checksum is still to come */
} ki_walker;

/* A file on its way to the visitor. */
typedef struct {
    const char *label; /* for messages: its path, after the name of an archive that is the input */
    ki_member member;
    ki_choice choice;
    bool unasked;      /* it is the input, and an archive */
    bool renamed;      /* its archive has an earlier member of the same name */
    ki_cursor *cursor; /* if not NULL, the file lies unpacked in this seekable blob, ... */
    uint64_t offset;   /* ... from here */
} ki_item;

ki_item ki_item_of(const ki_walker *walker, const char *label, uint64_t size, int64_t modified);
/* Asks the visitor, and sets item->choice. */
kingest_status ki_walker_choose(ki_walker *walker, ki_item *item, kingest_error *err);
/* Hands a chosen item to the visitor, unpacking or entering it as the choice says. */
kingest_status ki_walker_visit(ki_walker *walker, const ki_item *item, ki_source *source,
                               kingest_error *err);
/* Hands the visitor a source that fails with what `err` holds now. */
kingest_status ki_walker_refuse(ki_walker *walker, const ki_item *item, kingest_error *err);
/* Whether the file ahead is an archive, compressed or not. Consumes nothing. */
bool ki_holds_archive(ki_reader *reader);

/* An archive that has been entered. */
typedef struct {
    ki_walker *walker;
    const ki_item *archive;
    ki_buffer label; /* of the latest member */
    ki_name_set seen;
    bool has_duplicates;
} ki_scope;

/* Makes an item of the entry `name` and chooses for it; folders and litter get KI_SKIP. `number`
 * counts entries from 1. The item lasts until the next call. */
kingest_status ki_scope_choose(ki_scope *scope, ki_span name, uint64_t number, uint64_t size,
                               int64_t modified, ki_item *item, kingest_error *err);
/* Sets scope->label alone, as an earlier ki_scope_choose() did. `duplicate` is the entry's number
 * if that call set `renamed`, or else 0. */
kingest_status ki_scope_label(ki_scope *scope, ki_span name, uint64_t duplicate,
                              kingest_error *err);
/* Whether a peek at the archive has seen enough: `item` is what "train.csv.zip" wraps. */
bool ki_scope_peeked(const ki_scope *scope, const ki_item *item);
void ki_scope_destroy(ki_scope *scope);

/* Each visits the members of scope->archive. */
kingest_status ki_walk_zip_directory(ki_scope *scope, kingest_error *err);
kingest_status ki_walk_zip_stream(ki_scope *scope, ki_reader *reader, kingest_error *err);
kingest_status ki_walk_tar(ki_scope *scope, ki_reader *reader, kingest_error *err);
kingest_status ki_walk_7z(ki_scope *scope, ki_reader *reader, kingest_error *err);

/* Enters an archive. `reader` is at its start; a zip or 7z that is a whole blob needs none. */
kingest_status ki_walker_enter(ki_walker *walker, const ki_item *item, ki_packing packing,
                               ki_reader *reader, kingest_error *err);
