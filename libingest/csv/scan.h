/* Finds the marks (see record.h) of many records, 64 bytes at a time. */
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
    bool stopped; /* at a quote that is not plain RFC 4180: the reference parser must go on */
    bool quotes;
    bool doubled_quotes;
} ki_scan;

/* False for what only the reference parser reads, and for the scalar kernel, which is that. */
bool ki_scan_reads(ki_kernel kernel, const ki_dialect *dialect);
void ki_scan_records(const ki_dialect *dialect, ki_scan *scan);
