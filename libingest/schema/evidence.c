#include "schema/evidence.h"

void ki_evidence_add(ki_evidence *total, const ki_evidence *more) {
    total->facts |= more->facts;
    total->losses |= more->losses;
    total->nulls += more->nulls;
    total->null_like += more->null_like;
    total->padded += more->padded;
    total->typed += more->typed;
    total->odd += more->odd;
    if (more->odd_line && (!total->odd_line || more->odd_line < total->odd_line)) {
        total->odd_line = more->odd_line;
        total->odd_text_cut = more->odd_text_cut;
        memcpy(total->odd_text, more->odd_text, sizeof total->odd_text);
    }
}

bool ki_evidence_few_odd(const ki_evidence *evidence) {
    return evidence->odd > 0 && evidence->odd <= evidence->typed &&
           evidence->odd <= 3 + evidence->typed / 20;
}

bool ki_evidence_wants_counts(const ki_evidence *evidence) {
    bool none_yet =
        !evidence->odd && (!ki_surely_text(evidence->facts) || (evidence->facts & KI_HAS_ODD));
    return none_yet || (evidence->typed < 100000 && evidence->odd <= 500 + evidence->typed / 10);
}

bool ki_can_mend(uint32_t losses, const ki_reading *reading) {
    if (ki_type_is_text(reading->type))
        return !(losses & (KI_RESPELLED | KI_NOT_STORED));
    uint32_t fatal = KI_NOT_STORED | (reading->decimal_comma ? KI_TOOK_POINT : 0) |
                     (reading->by_format ? 0 : KI_TOOK_FORMAT) |
                     (reading->type == KI_FLOAT64 ? KI_ROUNDED : 0) |
                     (ki_type_is_float(reading->type) ? KI_NEGATIVE_ZERO : 0);
    return !(losses & fatal);
}
