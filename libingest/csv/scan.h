/* Finds the marks (see record.h) of many records, 64 bytes at a time. Needs a SIMD kernel. */
#pragma once

#include "base/cpu.h"
#include "csv/dialect.h"

typedef struct {
    const char *text; /* with 64 zeros after `size` */
    size_t start;     /* of a record */
    size_t size;

    uint32_t *marks;     /* room for size - start + 64; gets `start` first */
    uint32_t *line_ends; /* room for as many; gets the index of each record's last mark */
    size_t record_count;
    bool stopped; /* at text after a closing quote: the reference parser must go on */
    bool quotes;  /* some field is quoted */
    bool escapes; /* or doubled quotes */
    bool breaks;  /* some field may have a line break */
} ki_scan;

void ki_scan_records(ki_kernel kernel, const ki_dialect *dialect, ki_scan *scan);

/* The whole records at the start of a text, up to the first with broken quoting. */
typedef struct {
    size_t size;
    size_t records;
    size_t lines;
} ki_skim;

/* Several times as fast as finding marks. The text is as for a scan. */
ki_skim ki_skim_records(ki_kernel kernel, const ki_dialect *dialect, ki_span text);
