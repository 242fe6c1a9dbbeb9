/* All that is learned about a column while it is read: joined over batches, then over members. */
#pragma once

#include "schema/facts.h"

/* What the stored values have already lost or assumed. */
enum {
    KI_RESPELLED = 1,     /* the text cannot be printed back: 1.50, NA, a leading space */
    KI_TOOK_POINT = 2,    /* a point was taken for the decimal mark */
    KI_TOOK_FORMAT = 4,   /* dates were read by --date-format */
    KI_NEGATIVE_ZERO = 8, /* -0 became the integer 0 */
    KI_ROUNDED = 16,      /* to float32 */
    KI_NOT_STORED = 32,   /* a row group could not be mended, and the rest was only judged */
};

typedef struct {
    ki_facts facts;
    uint32_t losses;
    uint64_t nulls;
    uint64_t null_like;
    uint64_t padded;
    /* Counted only while they might show that a few odd cells keep the column text. */
    uint64_t typed;
    uint64_t odd;
    uint64_t odd_line; /* of the first odd cell; 0 for none */
    char odd_text[48];
    bool odd_text_cut;
} ki_evidence;

/* Adds `more`. Of two odd cells, keeps the one on the earlier line. */
void ki_evidence_add(ki_evidence *total, const ki_evidence *more);

bool ki_evidence_few_odd(const ki_evidence *evidence);
/* Whether it is still worth judging the cells of a column that is surely text. */
bool ki_evidence_wants_counts(const ki_evidence *evidence);

/* Whether values stored with these losses can become what `reading` makes of their text. */
bool ki_can_mend(uint32_t losses, const ki_reading *reading);
