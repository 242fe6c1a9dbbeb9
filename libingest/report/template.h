/* Fills an HTML template. {{name}} stands for a slot's text, which stays text. What lies between
 * {{#name}} and {{/name}} comes once for each of a slot's items, or once if it has any text. */
#pragma once

#include "base/text.h"

typedef struct {
    ki_buffer *out;
    ki_span text;
} ki_template;

/* Calls ki_template_fill() with the slots of one item. */
typedef void ki_template_item(ki_template section, const void *items, size_t index);

typedef struct {
    const char *name;
    const char *text;
    bool markup; /* the text is the page's own */
    ki_template_item *fill;
    const void *items;
    size_t count;
} ki_slot;

/* The last slot has no name. A name that no slot has fails the buffer. */
void ki_template_fill(ki_template template, const ki_slot *slots);

#define KI_FILL(template, ...) ki_template_fill(template, (const ki_slot[]){__VA_ARGS__, {0}})
/* What follows a slot's name, for a section that may be left out and for one that repeats. */
#define KI_IF(condition) .text = (condition) ? "yes" : NULL
#define KI_EACH(function, list, length) .fill = (function), .items = (list), .count = (length)
