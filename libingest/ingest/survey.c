#include "ingest/survey.h"

#include "ingest/table.h"

void ki_surveyor_free(ki_surveyor *surveyor) {
    ki_buffer_free(&surveyor->scratch);
}

kingest_status ki_survey_open(size_t columns, ki_survey **out, kingest_error *err) {
    (void)columns, (void)err;
    *out = NULL;
    return KINGEST_OK;
}

kingest_status ki_survey_save(ki_survey *survey, const ki_segment *segment, kingest_error *err) {
    (void)survey, (void)segment, (void)err;
    return KINGEST_OK;
}

void ki_survey_free(ki_survey *survey) {
    (void)survey;
}

kingest_status ki_survey_table(ki_crew *crew, ki_table *table, kingest_error *err) {
    (void)crew, (void)table, (void)err;
    return KINGEST_OK;
}

uint64_t ki_findings_distinct(const ki_findings *findings, size_t column) {
    (void)findings, (void)column;
    return UINT64_MAX;
}

void ki_findings_free(ki_findings *findings) {
    (void)findings;
}
