/* report.html, from page.html and page.css. */
#pragma once

#include "kingest/report.h"
#include "report/template.h"

void ki_append_page(ki_buffer *out, const kingest_report *report);
/* Whether the file starts as kingest's pages do. */
bool ki_page_is_ours(const char *path);

/* Some of a table's columns. */
typedef struct {
    const kingest_table *table;
    const kingest_column *columns;
} ki_cards;

/* `cards` is a ki_cards. */
void ki_fill_card(ki_template template, const void *cards, size_t index);
