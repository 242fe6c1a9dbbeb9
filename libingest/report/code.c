#include "report/code.h"

#include <stdlib.h>

#include "base/map.h"
#include "parquet/hints.h"
#include "report/model.h"

typedef enum { SPARK, POLARS, SQL, PANDAS } language;

/* The last row is for timestamps that are instants. */
static const char *const type_names[KI_TYPE_COUNT + 1][PANDAS] = {
    [KI_STRING] = {"T.StringType()", "pl.String", "VARCHAR"},
    [KI_CATEGORY] = {"T.StringType()", "pl.Categorical", "VARCHAR"},
    [KI_BOOL] = {"T.BooleanType()", "pl.Boolean", "BOOLEAN"},
    [KI_INT8] = {"T.ByteType()", "pl.Int8", "SMALLINT"},
    [KI_INT16] = {"T.ShortType()", "pl.Int16", "SMALLINT"},
    [KI_INT32] = {"T.IntegerType()", "pl.Int32", "INTEGER"},
    [KI_INT64] = {"T.LongType()", "pl.Int64", "BIGINT"},
    [KI_FLOAT32] = {"T.FloatType()", "pl.Float32", "REAL"},
    [KI_FLOAT64] = {"T.DoubleType()", "pl.Float64", "DOUBLE PRECISION"},
    [KI_DATE] = {"T.DateType()", "pl.Date", "DATE"},
    [KI_TIMESTAMP] = {"T.TimestampNTZType()", "pl.Datetime(\"us\")", "TIMESTAMP"},
    [KI_TYPE_COUNT] = {"T.TimestampType()", "pl.Datetime(\"us\", \"UTC\")",
                       "TIMESTAMP WITH TIME ZONE"},
};

static const struct {
    const char *name;
    const char *imports;
    const char *opening; /* after the table's name */
    const char *before_name;
    const char *before_type;
    const char *after_type;
    const char *closing;
} languages[] = {
    [SPARK] = {"spark", "from pyspark.sql import types as T\n\n", "_schema = T.StructType([",
               "T.StructField(", ", ", ")", "])"},
    [POLARS] = {"polars", "import polars as pl\n\n", "_schema = pl.Schema({", "", ": ", "", "})"},
    [SQL] = {"sql", "", " (", "", " ", "", ");"},
    [PANDAS] = {"pandas", "", "_dtypes = {", "", ": \"", "\"", "}"},
};

static size_t control_at(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    return c[0] == 0xC2 && (c[1] & 0xE0) == 0x80
               ? 2
               : (c[0] < ' ' && c[0] != '\n' && c[0] != '\t') || c[0] == 0x7F;
}

/* A name with a control character gets the standard's Unicode escapes. */
static void put_sql_name(ki_buffer *out, const char *name) {
    bool escaped = false;
    for (const char *at = name; *at; at++)
        escaped |= control_at(at) > 0;
    ki_buffer_text(out, escaped ? "U&\"" : "\"");
    for (; *name; name++) {
        if (control_at(name)) {
            name += control_at(name) - 1;
            ki_buffer_printf(out, "\\%04x", (unsigned char)*name);
            continue;
        }
        if (*name == '"' || (escaped && *name == '\\'))
            ki_buffer_byte(out, *name);
        ki_buffer_byte(out, *name);
    }
    ki_buffer_byte(out, '"');
}

static char *python_name(const char *table, ki_map *taken) {
    char *name = ki_format("%s%s", ki_is_digit(*table) ? "table_" : "", table);
    for (char *at = name; at && *at; at++)
        if (!ki_is_digit(*at) && !ki_is_letter(*at))
            *at = '_';
    char *unique = name ? ki_map_claim(taken, name) : NULL;
    free(name);
    return unique;
}

static void put_columns(ki_buffer *out, const kingest_table *table, language lang) {
    const char *separator = "";
    ki_buffer_text(out, languages[lang].opening);
    for (const kingest_column *c = table->columns; c < table->columns + table->column_count; c++) {
        ki_type type = ki_report_type(c);
        if (lang == PANDAS && ki_type_is_time(type)) /* read_csv takes those as parse_dates */
            continue;
        ki_buffer_printf(out, "%s\n    %s", separator, languages[lang].before_name);
        if (lang == SQL)
            put_sql_name(out, c->name);
        else
            ki_append_quoted(out, ki_span_of(c->name));
        ki_buffer_printf(out, "%s%s%s", languages[lang].before_type,
                         lang == PANDAS ? ki_pandas_dtype(type, c->nulls || table->sampled)
                                        : type_names[c->utc ? KI_TYPE_COUNT : type][lang],
                         languages[lang].after_type);
        separator = ",";
    }
    ki_buffer_printf(out, "\n%s\n", languages[lang].closing);
}

static void put_pandas_dates(ki_buffer *out, const kingest_table *table, const char *name) {
    const char *separator = "";
    ki_buffer_printf(out, "%s_dates = [", name);
    for (size_t i = 0; i < table->column_count; i++) {
        if (ki_type_is_time(ki_report_type(&table->columns[i]))) {
            ki_buffer_text(out, separator);
            ki_append_quoted(out, ki_span_of(table->columns[i].name));
            separator = ", ";
        }
    }
    ki_buffer_text(out, "]\n");
}

bool ki_append_code(ki_buffer *out, const kingest_report *report, const char *name) {
    language lang = SPARK;
    while (strcmp(languages[lang].name, name) != 0)
        if (lang++ == PANDAS)
            return false;
    ki_buffer_text(out, languages[lang].imports);
    ki_map taken = {0};
    for (size_t i = 0; i < report->table_count && !out->failed; i++) {
        const kingest_table *table = &report->tables[i];
        char *variable = python_name(table->name, &taken);
        out->failed |= !variable;
        if (!variable)
            break;
        ki_buffer_printf(out, "%s%s", i ? "\n" : "", lang == SQL ? "CREATE TABLE " : variable);
        if (lang == SQL)
            put_sql_name(out, table->name);
        put_columns(out, table, lang);
        if (lang == PANDAS)
            put_pandas_dates(out, table, variable);
        free(variable);
    }
    ki_map_free(&taken);
    return true;
}
