/* The footer's keys that make pandas load exact values. Each appends nothing if it is not needed.
 */
#pragma once

#include "parquet/footer.h"

/* Without it, integers and bools with nulls load as floats and objects. */
void ki_pandas_hint(const ki_field *fields, size_t count, ki_buffer *out);
/* Without it, a category loads as plain text. It carries `pandas_hint`, which it would hide. */
void ki_arrow_hint(const ki_field *fields, size_t count, const char *pandas_hint, ki_buffer *out);

/* The dtype that a column, not of dates or times, has in pandas. */
const char *ki_pandas_dtype(ki_type type, bool has_nulls);
