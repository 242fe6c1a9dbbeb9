/* Profiles a shard's chunks as they are encoded, and joins the shards' profiles into a table's. */
#pragma once

#include "column/dictionary.h"
#include "store/segment.h"

typedef struct ki_crew ki_crew;
typedef struct ki_table ki_table;

/* Of one shard, while it is read. */
typedef struct ki_survey ki_survey;
/* Of a table, once it is decided. */
typedef struct ki_findings ki_findings;

/* What a thread keeps from one chunk to the next. Zero is ready. */
typedef struct {
    ki_buffer scratch;
} ki_surveyor;

void ki_surveyor_free(ki_surveyor *surveyor);

kingest_status ki_survey_open(size_t columns, ki_survey **out, kingest_error *err);
/* Stages the survey as one of the segment's files. */
kingest_status ki_survey_save(ki_survey *survey, const ki_segment *segment, kingest_error *err);
/* Accepts NULL. */
void ki_survey_free(ki_survey *survey);

/* Sets the table's `findings`. Comes before the finish, which uses up the staged pieces. */
kingest_status ki_survey_table(ki_crew *crew, ki_table *table, kingest_error *err);
/* How many distinct values a column of the table has, or about how many. */
uint64_t ki_findings_distinct(const ki_findings *findings, size_t column);
/* Accepts NULL. */
void ki_findings_free(ki_findings *findings);
