/* The bytes of one member of a zip, unpacked and verified. */
#pragma once

#include "source/inflate.h"
#include "source/zip.h"

/* Zero it once, then start it for each member in turn. */
typedef struct {
    ki_source source;
    ki_source stored_bytes;
    ki_reader *reader;
    const char *label;
    ki_zip_entry entry;
    bool open_ended; /* the checksum and the sizes are in a descriptor that is still to come */
    uint64_t start;  /* of the data, as the reader's position */
    uint64_t end;    /* likewise, with the descriptor once that is read */
    uint64_t size;   /* so far */
    uint32_t crc;    /* so far */
    ki_inflater *inflater;
    ki_reader rare_input; /* for a method that libarchive reads */
    ki_source *rare;
    kingest_error failure;
} ki_zip_member;

/* `reader` is just past the local header. If the member cannot be read, its source says why. */
void ki_zip_member_start(ki_zip_member *member, ki_reader *reader, const ki_zip_entry *entry,
                         bool open_ended, const char *label);
/* Moves the reader past the member, however much of it was read, and completes member->entry. */
kingest_status ki_zip_member_pass(ki_zip_member *member, kingest_error *err);
void ki_zip_member_destroy(ki_zip_member *member);
