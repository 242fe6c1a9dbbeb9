/* The report's records, field by field: what writing, loading and freeing them all go by. */
#pragma once

#include "column/type.h"
#include "kingest/report.h"

typedef enum {
    KI_HOLDS_TEXT,
    KI_HOLDS_TYPE, /* a type's name, which the report does not own */
    KI_HOLDS_COUNT,
    KI_HOLDS_REAL,
    KI_HOLDS_FLAG,
    KI_HOLDS_TEXTS,
    KI_HOLDS_VALUE, /* of the column's type, like the next two */
    KI_HOLDS_VALUES,
    KI_HOLDS_FREQUENCIES,
    KI_HOLDS_RECORDS,
} ki_holding;

typedef struct ki_report_record ki_report_record;

typedef struct {
    const char *key;
    ki_holding holds;
    size_t offset;
    bool always;                     /* written even if it is false or empty */
    const char *when_set;            /* what a flag writes in place of true */
    const ki_report_record *records; /* of an array, whose length is at the next offset */
    size_t count_offset;
} ki_report_field;

struct ki_report_record {
    size_t size;
    bool one_line;
    const ki_report_field *fields; /* the last has no key */
};

extern const ki_report_record ki_record_of_report, ki_record_of_table, ki_record_of_column;

/* A column in which no figure applies. */
kingest_column ki_report_blank_column(void);
ki_type ki_report_type(const kingest_column *column);
/* NaN for NULL, or what is no number. strtod() would go by the caller's locale. */
double ki_report_real(const char *text);
void ki_report_free_record(const ki_report_record *record, void *data);
