/* The sniffer. Whatever layout it finds must be one that the reader can use. */
#include "fuzz.h"

#include "base/map.h"
#include "csv/sniff.h"
#include "support/memory.h"
#include "support/scans.h"

static ki_sniff_hints hints_from(unsigned char bits) {
    ki_sniff_hints hints = {.header = (bits & 3) == 1,
                            .no_header = (bits & 3) == 2,
                            .quote_given = bits & 4,
                            .dialect.escape = bits & 8 ? '\\' : 0,
                            .skip_given = bits & 16,
                            .skip_lines = bits & 16 ? 1 : 0,
                            .rules.decimal = bits & 32 ? ',' : 0};
    if (bits & 128) {
        memcpy(hints.dialect.delimiter, "::", 2);
        hints.dialect.delimiter_size = 2;
    }
    return hints;
}

static void check_layout(const ki_layout *layout, ki_span text) {
    ki_map names = {.ignore_case = true};
    for (size_t i = 0; i < layout->names.count; i++) {
        size_t *uses = ki_map_at(&names, layout->names.items[i]);
        assert_true(*layout->names.items[i] && uses && ++*uses == 1);
    }
    ki_map_free(&names);
    assert_true(layout->data_offset <= text.size);
    ki_span data = {text.data + layout->data_offset, text.size - layout->data_offset};
    free(describe_scan(data, layout, best_kernel(), false, KI_KIB));
}

/* The first byte chooses the flags; '@' is none. */
void fuzz_one(char *input, size_t size) {
    static ki_replay replay;
    ki_sniff_hints hints = hints_from((unsigned char)*input);
    ki_span text = {input + 1, size - 1};
    ki_source *source = memory_source(text.data, text.size, 0);
    ki_layout layout = {0};
    kingest_strings notes = {0};
    kingest_error err;
    assert_ok(ki_replay_start(&replay, source, KI_LONGEST_HEAD, &err));
    kingest_status status = ki_sniff(&replay, "input", &hints, &layout, &notes, &err);
    assert_true(status == KINGEST_OK || status == KINGEST_EDATA ||
                (status == KINGEST_EUSAGE && hints.skip_lines));
    if (status == KINGEST_OK && layout.names.count)
        check_layout(&layout, text);
    ki_strings_free(&notes);
    ki_layout_free(&layout);
    ki_source_free(source);
}
