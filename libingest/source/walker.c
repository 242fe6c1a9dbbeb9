/* Takes one file through its layers of compression, to the visitor or into its members. */
#include "source/walker.h"

#include "source/foreign.h"
#include "source/gzip.h"

/* Room for the first block of any compressed file: bzip2's has up to 900 kB. */
#define LONGEST_LOOKAHEAD (2 * KI_MIB)

/* A file with its compression taken off. */
typedef struct {
    ki_reader readers[KI_MAX_NESTING + 1];
    ki_source *decoders[KI_MAX_NESTING];
    size_t count;       /* of decoders, and so the index of the reader that gives the content */
    ki_packing packing; /* of the content */
} layers;

static kingest_status fail_too_deep(const char *label, kingest_error *err) {
    return ki_fail(err, KINGEST_EDATA,
                   "%s is nested more than %d archives deep. Unpack the outer ones first", label,
                   KI_MAX_NESTING);
}

/* Call close_layers() after a failure too. */
static kingest_status open_layers(layers *stack, ki_source *source, const char *label,
                                  kingest_error *err) {
    for (stack->count = 0;; stack->count++) {
        ki_reader *reader = &stack->readers[stack->count];
        ki_reader_init(reader, source, label, KI_HEAD_SIZE);
        ki_span head;
        KI_TRY(ki_reader_peek(reader, KI_HEAD_SIZE, &head, err));
        stack->packing = ki_packing_of(head, label);
        if (stack->packing == KI_PLAIN && !stack->count && ki_lost_its_signature(head, label))
            return ki_fail_damaged(err, label, "it is not compressed as its name says");
        if (stack->packing != KI_PLAIN)
            reader->chunk = KI_READER_CHUNK;
        if (!ki_is_compression(stack->packing))
            return KINGEST_OK;
        if (stack->count == KI_MAX_NESTING)
            return fail_too_deep(label, err);
        KI_TRY(stack->packing == KI_GZIP ? ki_gzip_open(reader, &source, err)
                                         : ki_decompress(reader, stack->packing, &source, err));
        stack->decoders[stack->count] = source;
    }
}

static void close_layers(layers *stack) {
    ki_reader_destroy(&stack->readers[stack->count]);
    while (stack->count--) {
        ki_source_free(stack->decoders[stack->count]);
        ki_reader_destroy(&stack->readers[stack->count]);
    }
}

/* Reads what a reader has ahead of it, and leaves it there. */
typedef struct {
    ki_source source;
    ki_reader *reader;
    size_t at;
} lookahead;

static kingest_status read_ahead(ki_source *self, void *into, size_t capacity, size_t *got,
                                 kingest_error *err) {
    lookahead *look = (lookahead *)self;
    ki_span ahead;
    KI_TRY(ki_reader_peek(look->reader, KI_MIN(look->at + 1, LONGEST_LOOKAHEAD), &ahead, err));
    *got = KI_MIN(capacity, ahead.size - look->at);
    memcpy(into, ahead.data + look->at, *got);
    look->at += *got;
    return KINGEST_OK;
}

bool ki_holds_archive(ki_reader *reader) {
    lookahead look = {.source.read = read_ahead, .reader = reader};
    layers stack;
    kingest_error unread; /* it comes again when the file is read */
    bool archive = open_layers(&stack, &look.source, reader->name, &unread) == KINGEST_OK
                       ? ki_is_archive(stack.packing)
                       : ki_named_archive(reader->name) != KI_PLAIN;
    close_layers(&stack);
    return archive;
}

ki_item ki_item_of(const ki_walker *walker, const char *label, uint64_t size, int64_t modified) {
    const char *path = label + walker->hidden;
    bool archive = ki_named_archive(path) != KI_PLAIN;
    return (ki_item){.label = label,
                     .member = {.path = path,
                                .size = size,
                                .modified = modified,
                                .identity = walker->identity,
                                .thread = walker->thread,
                                .archive = archive}};
}

kingest_status ki_walker_choose(ki_walker *walker, ki_item *item, kingest_error *err) {
    const ki_visitor *visitor = walker->visitor;
    item->choice = KI_SKIP;
    kingest_status status = visitor->choose(visitor->user, &item->member, &item->choice, err);
    walker->stopped = status != KINGEST_OK;
    return status;
}

static kingest_status deliver(ki_walker *walker, const ki_item *item, ki_source *source,
                              kingest_error *err) {
    const ki_visitor *visitor = walker->visitor;
    ki_watch_member(walker->watch, item->member.path);
    kingest_status status = visitor->read(visitor->user, &item->member, item->choice, source, err);
    walker->stopped = status != KINGEST_OK;
    return status;
}

kingest_status ki_walker_refuse(ki_walker *walker, const ki_item *item, kingest_error *err) {
    ki_reader failing;
    ki_reader_init(&failing, NULL, item->label, 0);
    failing.failure = *err;
    return deliver(walker, item, &failing.source, err);
}

static kingest_status walk_members(ki_scope *scope, ki_packing packing, ki_reader *reader,
                                   kingest_error *err) {
    const ki_item *archive = scope->archive;
    if (packing == KI_ZIP && archive->cursor && archive->offset == 0)
        return ki_walk_zip_directory(scope, err);
    if (packing == KI_ZIP)
        return ki_walk_zip_stream(scope, reader, err);
    if (packing == KI_TAR)
        return ki_walk_tar(scope, reader, err);
    if (packing == KI_7Z)
        return ki_walk_7z(scope, reader, err);
    return ki_fail_damaged(err, archive->label, "it is not the archive that its name says");
}

kingest_status ki_walker_enter(ki_walker *walker, const ki_item *item, ki_packing packing,
                               ki_reader *reader, kingest_error *err) {
    if (walker->depth == KI_MAX_NESTING)
        return fail_too_deep(item->label, err);
    ki_scope scope = {.walker = walker, .archive = item};
    walker->depth++;
    kingest_status status = walk_members(&scope, packing, reader, err);
    walker->depth--;
    ki_scope_destroy(&scope);
    return status;
}

kingest_status ki_walker_visit(ki_walker *walker, const ki_item *item, ki_source *source,
                               kingest_error *err) {
    if (item->choice == KI_AS_STORED)
        return deliver(walker, item, source, err);
    layers stack;
    ki_item content = *item;
    kingest_status status = open_layers(&stack, source, item->label, err);
    ki_reader *reader = &stack.readers[stack.count];
    if (stack.count) {
        content.member.size = KINGEST_UNKNOWN_SIZE;
        content.cursor = NULL;
    }
    if (status == KINGEST_OK)
        status = stack.packing == KI_PLAIN
                     ? deliver(walker, &content, &reader->source, err)
                     : ki_walker_enter(walker, &content, stack.packing, reader, err);
    close_layers(&stack);
    /* Damage that is this file's alone is for the visitor to judge. */
    if (status == KINGEST_EDATA && !item->unasked && !walker->stopped && !walker->unverified)
        return ki_walker_refuse(walker, item, err);
    return status;
}
