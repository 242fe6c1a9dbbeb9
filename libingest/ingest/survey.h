/* Profiles a shard's chunks as they are encoded (survey.c), and joins the shards' profiles into a
 * table's (survey_table.c). */
#pragma once

#include "kingest/report.h"
#include "profile/profile.h"
#include "store/segment.h"

typedef struct ki_crew ki_crew;
typedef struct ki_table ki_table;

/* Of one shard, while it is read. */
typedef struct ki_survey ki_survey;

/* Of a table's column, once it is decided. */
typedef struct {
    kingest_column figures; /* for the summary to take */
    uint64_t text_size;
} ki_finding;

typedef struct {
    size_t count;
    ki_finding columns[];
} ki_findings;

/* The survey of a wider shard can take so much memory that only one may be open at a time. */
#define KI_WIDEST_SHARED_SURVEY 512

/* False when KINGEST_PROFILE is off, for measuring what the profile costs. Then surveys and
 * findings are NULL. */
bool ki_surveying(void);

kingest_status ki_survey_open(size_t columns, ki_survey **out, kingest_error *err);
/* Safe on any thread. `dictionary` holds the chunk, or is NULL. */
kingest_status ki_survey_add(ki_survey *survey, ki_profiler *profiler, size_t column,
                             const ki_column *chunk, const ki_dictionary *dictionary,
                             uint64_t first_row, kingest_error *err);
/* Stages the survey as one of the segment's files. */
kingest_status ki_survey_save(ki_survey *survey, const ki_segment *segment, kingest_error *err);
/* Call ki_survey_free() whatever the result. */
kingest_status ki_survey_load(const ki_segment *segment, ki_survey **out, kingest_error *err);
/* NULL past the last column that was read. */
ki_profile *ki_survey_profile(ki_survey *survey, size_t column);
/* Accepts NULL. */
void ki_survey_free(ki_survey *survey);

/* Sets the table's `findings`. Comes before the finish, which uses up the staged pieces. */
kingest_status ki_survey_table(ki_crew *crew, ki_table *table, kingest_error *err);
/* How many distinct values a column of the table has, or about how many. */
uint64_t ki_findings_distinct(const ki_findings *findings, size_t column);
/* Accepts NULL. */
void ki_findings_free(ki_findings *findings);
