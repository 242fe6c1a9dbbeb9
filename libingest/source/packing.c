#include "source/packing.h"

#include <strings.h>

#include "source/walk.h"

typedef struct {
    const char *text;
    ki_packing packing;
} extension;

static const extension extensions[] = {
    {".gz", KI_GZIP},  {".gzip", KI_GZIP}, {".bz2", KI_BZIP2}, {".xz", KI_XZ},
    {".zst", KI_ZSTD}, {".zstd", KI_ZSTD}, {".zip", KI_ZIP},   {".7z", KI_7Z},
    {".tar", KI_TAR},  {".tgz", KI_TAR},   {".tbz", KI_TAR},   {".tbz2", KI_TAR},
    {".txz", KI_TAR},  {".tzst", KI_TAR},
};

#define BYTES(literal)                                                                             \
    { literal, sizeof(literal) - 1 }

static const struct {
    size_t offset;
    ki_span bytes;
    ki_packing packing;
} signatures[] = {
    {0, BYTES("\x1F\x8B"), KI_GZIP},
    {0, BYTES("PK\3\4"), KI_ZIP},
    {0, BYTES("PK\5\6"), KI_ZIP}, /* with no members */
    {0, BYTES("7z\xBC\xAF"), KI_7Z},
    {0, BYTES("\3757zXZ"), KI_XZ},
    {0, BYTES("\x28\xB5\x2F\xFD"), KI_ZSTD},
    {0, BYTES("P*M\x18"), KI_ZSTD}, /* a skippable frame, as pzstd writes */
    {257, BYTES("ustar\0"), KI_TAR},
    {257, BYTES("ustar  \0"), KI_TAR},
};

/* Documents and models that are zips inside. */
static const char *const document_extensions[] = {
    ".xlsx",  ".xlsm",    ".xlsb", ".docx", ".pptx", ".ods",  ".odt",
    ".odp",   ".numbers", ".epub", ".npz",  ".pt",   ".pth",  ".ckpt",
    ".keras", ".jar",     ".whl",  ".apk",  ".kmz",  ".pbix", ".twbx",
};
/* How office documents begin, for one that comes with no name. */
static const char *const document_members[] = {"[Content_Types].xml", "_rels/", "docProps/", "xl/",
                                               "mimetypeapplication/"};

static bool has_at(ki_span head, size_t offset, ki_span bytes) {
    return head.size >= offset + bytes.size && !memcmp(head.data + offset, bytes.data, bytes.size);
}

static const extension *last_extension(const char *name, size_t length) {
    for (const extension *known = extensions; known < extensions + KI_COUNT(extensions); known++) {
        size_t size = strlen(known->text);
        if (length > size && name[length - size - 1] != '/' &&
            strncasecmp(name + length - size, known->text, size) == 0)
            return known;
    }
    return NULL;
}

size_t ki_strip_extension(const char *name, size_t length) {
    const extension *last = last_extension(name, length);
    return last ? length - strlen(last->text) : length;
}

size_t ki_unpacked_length(const char *name) {
    size_t length = strlen(name);
    for (size_t shorter; (shorter = ki_strip_extension(name, length)) < length;)
        length = shorter;
    return length;
}

ki_packing ki_named_archive(const char *name) {
    size_t length = strlen(name);
    for (const extension *last; (last = last_extension(name, length)); length -= strlen(last->text))
        if (ki_is_archive(last->packing))
            return last->packing;
    return KI_PLAIN;
}

static bool is_document(ki_span head, const char *name) {
    enum { FIRST_NAME_OFFSET = 30 };
    if (ki_named_archive(name) == KI_ZIP)
        return false;
    for (size_t i = 0; i < KI_COUNT(document_extensions); i++)
        if (ki_has_suffix(name, document_extensions[i]))
            return true;
    for (size_t i = 0; i < KI_COUNT(document_members); i++)
        if (has_at(head, FIRST_NAME_OFFSET, ki_span_of(document_members[i])))
            return true;
    return false;
}

/* "BZh" could begin a table, so the mark of a block or of the end must follow. */
static bool is_bzip2(ki_span head) {
    return has_at(head, 0, ki_span_of("BZh")) &&
           (has_at(head, 4, ki_span_of("1AY&SY")) || has_at(head, 4, ki_span_of("\x17rE8P\x90")));
}

/* A table may have been unpacked on its way here and kept its name; a web page is no table. */
static bool may_be_a_table(ki_span head) {
    bool has_line = head.size >= KI_HEAD_SIZE || memchr(head.data, '\n', head.size);
    return has_line && !memchr(head.data, 0, head.size) && head.data[0] != '<';
}

ki_packing ki_packing_of(ki_span head, const char *name) {
    for (size_t i = 0; i < KI_COUNT(signatures); i++)
        if (has_at(head, signatures[i].offset, signatures[i].bytes)) {
            ki_packing packing = signatures[i].packing;
            return packing == KI_ZIP && is_document(head, name) ? KI_PLAIN : packing;
        }
    if (is_bzip2(head))
        return KI_BZIP2;
    ki_packing named = ki_named_archive(name);
    if (named == KI_PLAIN || may_be_a_table(head))
        return KI_PLAIN;
    /* The oldest tars, and empty ones, have no signature. */
    return named == KI_TAR && memchr(head.data, 0, head.size) ? KI_TAR : KI_BROKEN_ARCHIVE;
}

bool ki_lost_its_signature(ki_span head, const char *name) {
    const extension *last = last_extension(name, strlen(name));
    return last && ki_is_compression(last->packing) && head.size && !may_be_a_table(head);
}
