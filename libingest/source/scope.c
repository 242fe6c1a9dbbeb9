/* From the entries of an archive to members. */
#include <inttypes.h>

#include "source/walker.h"

kingest_status ki_scope_label(ki_scope *scope, ki_span name, uint64_t duplicate,
                              kingest_error *err) {
    ki_buffer *label = &scope->label;
    label->size = 0;
    ki_buffer_text(label, scope->archive->label);
    ki_buffer_byte(label, '/');
    if (duplicate)
        ki_buffer_printf(label, "duplicate-%" PRIu64 "/", duplicate);
    while (ki_span_starts_with(name, "./"))
        name = (ki_span){name.data + 2, name.size - 2};
    size_t start = label->size;
    KI_TRY(ki_append_name(label, name, err));
    for (char *byte = label->data + start; byte < label->data + label->size; byte++)
        if (*byte == '\\' || *byte == '\0')
            *byte = *byte ? '/' : '_';
    (void)ki_buffer_string(label);
    return KINGEST_OK;
}

static kingest_status rename_duplicate(ki_scope *scope, ki_span name, uint64_t number,
                                       kingest_error *err) {
    if (!scope->has_duplicates)
        ki_watch_note(scope->walker->watch,
                      "%s is in its archive more than once. Each repeated name counts as a member "
                      "of a folder duplicate-N",
                      scope->label.data);
    scope->has_duplicates = true;
    return ki_scope_label(scope, name, number, err);
}

kingest_status ki_scope_choose(ki_scope *scope, ki_span name, uint64_t number, uint64_t size,
                               int64_t modified, ki_item *item, kingest_error *err) {
    *item = (ki_item){.choice = KI_SKIP};
    KI_TRY(ki_scope_label(scope, name, 0, err));
    item->label = scope->label.data;
    if (ki_has_suffix(item->label, "/") || ki_is_litter(item->label + scope->walker->hidden))
        return KINGEST_OK;
    bool repeated;
    KI_TRY(ki_name_set_add(&scope->seen, item->label, &repeated, err));
    if (repeated)
        KI_TRY(rename_duplicate(scope, name, number, err));
    *item = ki_item_of(scope->walker, scope->label.data, size, modified);
    item->renamed = repeated;
    return ki_walker_choose(scope->walker, item, err);
}

bool ki_scope_peeked(const ki_scope *scope, const ki_item *item) {
    const char *wrapper = ki_base_name(scope->archive->label);
    return scope->archive->choice == KI_PEEK && item->choice == KI_PEEK &&
           ki_span_equal((ki_span){wrapper, ki_unpacked_length(wrapper)},
                         ki_span_of(ki_base_name(item->label)));
}

void ki_scope_destroy(ki_scope *scope) {
    ki_buffer_free(&scope->label);
    ki_name_set_free(&scope->seen);
}
