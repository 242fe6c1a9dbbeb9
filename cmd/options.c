#include "options.h"

#include <string.h>

#define AT(field) offsetof(cli_arguments, field)
#define WRITERS (FOR_INGEST | FOR_STAGE)
#define TYPERS (FOR_SCHEMA | FOR_HEAD | WRITERS)
#define READERS (FOR_LS | TYPERS)
#define INSPECTORS (FOR_STATS | FOR_EXPORT | FOR_VERIFY)
#define ALL (~0U)
/* A cli_value: its label, then what Tab offers. */
#define VALUE(...)                                                                                 \
    { .label = __VA_ARGS__ }

/* clang-format off */
const cli_option cli_options[] = {
    {"Source", "competition", 'c', TAKES_COMPETITION, AT(operands), READERS | FOR_FETCH,
     VALUE("SLUG", OFFER_COMPETITIONS), "a Kaggle competition, even if a path has that name"},
    {"Source", "dataset", 'd', TAKES_DATASET, AT(operands), READERS | FOR_FETCH,
     VALUE("OWNER/NAME", OFFER_DATASETS), "a Kaggle dataset, even if a path has that name"},
    {"Source", "sources", 0, TAKES_TEXT, AT(sources), FOR_LS | FOR_SCHEMA | WRITERS,
     VALUE("FILE", OFFER_FILES),
     "one SRC on each line; - reads them from standard input\n"
     "This keeps a signed URL off the command line."},

    {"Search", "datasets", 0, TAKES_NOTHING, AT(datasets), FOR_SEARCH, {0},
     "find datasets instead of competitions"},
    {"Search", "sort-by", 0, TAKES_TEXT, AT(sort_by), FOR_SEARCH,
     VALUE("ORDER", 0, "best grouped prize earliest-deadline latest-deadline number-of-teams "
                       "relevance recently-created hottest votes updated active published"),
     "such as prize or latest-deadline; for datasets, votes or updated"},
    {"Search", "page", 0, TAKES_COUNT, AT(page), FOR_SEARCH, VALUE("N"),
     "which page of results, from 1"},

    {"Members", "file", 'f', TAKES_MANY, AT(options.files), READERS | FOR_FETCH,
     VALUE("GLOB", OFFER_MEMBERS),
     "only these members\n"
     "A file named this way is a table whatever its extension."},
    {"Members", "skip", 0, TAKES_MANY, AT(options.skip), READERS | FOR_FETCH,
     VALUE("GLOB", OFFER_MEMBERS),
     "leave these members out\n"
     "An inner archive is searched unless it is skipped, so --skip images.zip saves its download."},
    {"Members", "table", 0, TAKES_TEXT, AT(options.table), READERS, VALUE("NAME"),
     "unite all members in one table, by column name\n"
     "A column that a member lacks is null."},
    {"Members", "no-merge", 0, TAKES_NOTHING, AT(options.no_merge), READERS, {0},
     "keep shards (train_0, train_1) as separate tables"},
    {"Members", "source-column", 0, TAKES_TEXT, AT(options.source_column), TYPERS, VALUE("NAME"),
     "add a column that holds each row's member"},
    {"Members", "extract", 0, TAKES_MANY, AT(options.extract), FOR_LS | WRITERS,
     VALUE("GLOB", OFFER_MEMBERS), "copy these members to OUT/files as they are"},
    {"Members", "member", 0, TAKES_MANY, AT(members), FOR_STAGE, VALUE("PATH", OFFER_MEMBERS),
     "this task's share: a member, as ls names it"},

    {"Dialect", "delimiter", 0, TAKES_TEXT, AT(options.delimiter), READERS, VALUE("TEXT"),
     "what separates fields, such as ';', '\\t' or '::'\n"
     "Up to 15 bytes."},
    {"Dialect", "quote", 0, TAKES_TEXT, AT(options.quote), READERS, VALUE("CHAR", 0, "none"),
     "the quote character, or none"},
    {"Dialect", "escape", 0, TAKES_TEXT, AT(options.escape), READERS, VALUE("CHAR"),
     "makes the next character plain text, such as '\\'"},
    {"Dialect", "header", 0, TAKES_NOTHING, AT(options.header), READERS, {0},
     "the first row holds the names"},
    {"Dialect", "no-header", 0, TAKES_NOTHING, AT(options.no_header), READERS, {0},
     "the first row is data"},
    {"Dialect", "names", 0, TAKES_TEXT, AT(options.names), READERS, VALUE("A,B"),
     "the column names\n"
     "They replace the header if there is one."},
    {"Dialect", "skip-lines", 0, TAKES_TEXT, AT(options.skip_lines), READERS, VALUE("N"),
     "the table starts after exactly N lines\n"
     "No title is looked for then."},
    {"Dialect", "encoding", 0, TAKES_MANY, AT(options.encodings), READERS,
     VALUE("[GLOB=]NAME", 0, "windows-1252 latin1 utf-16 shift_jis gb18030 euc-kr"),
     "these members are not UTF-8 but, say, windows-1252\n"
     "Any name that iconv -l lists."},
    {"Dialect", "decimal", 0, TAKES_TEXT, AT(options.decimal), READERS, VALUE("CHAR"),
     "the decimal mark: '.' or ','"},
    {"Dialect", "date-format", 0, TAKES_TEXT, AT(options.date_format), READERS, VALUE("FORMAT"),
     "how dates are spelled, such as %d/%m/%Y\n"
     "As for strptime, with %f for a fraction of a second and %s for epoch seconds."},
    {"Dialect", "trim", 0, TAKES_NOTHING, AT(options.trim), TYPERS, {0},
     "drop the spaces around text"},
    {"Dialect", "null", 0, TAKES_MANY, AT(options.nulls), READERS,
     VALUE("[GLOB=]TOKEN", OFFER_COLUMNS),
     "TOKEN is null in these columns\n"
     "For a token with an equals sign in it, write '*=TOKEN'."},
    {"Dialect", "bad-rows", 0, TAKES_TEXT, AT(options.bad_rows), TYPERS,
     VALUE("MODE", 0, "set-aside skip pad fail"), "set-aside (the default), skip, pad or fail"},

    {"Types", "schema", 0, TAKES_TEXT, AT(options.schema), TYPERS, VALUE("FILE", OFFER_FILES),
     "a schema.json, or a column,dtype CSV"},
    {"Types", "type", 0, TAKES_MANY, AT(options.types), TYPERS,
     VALUE("GLOB=TYPE", OFFER_COLUMNS,
           "bool int8 int16 int32 int64 float32 float64 date timestamp string category"),
     "bool, int8 to int64, float32, float64, date, timestamp, string, category\n"
     "The last match wins, also over --schema."},
    {"Types", "all-text", 0, TAKES_NOTHING, AT(options.all_text), TYPERS, {0},
     "every other column is a string"},
    {"Types", "compact", 0, TAKES_NOTHING, AT(options.compact), TYPERS, {0},
     "the narrowest types that lose nothing"},
    {"Types", "float32", 0, TAKES_NOTHING, AT(options.float32), TYPERS, {0},
     "round decimals to float32"},
    {"Types", "full", 0, TAKES_NOTHING, AT(full), FOR_SCHEMA, {0}, "judge all rows"},

    {"Rows and columns", "columns", 0, TAKES_MANY, AT(options.columns),
     TYPERS | FOR_STATS | FOR_EXPORT, VALUE("GLOB[,GLOB]", OFFER_COLUMNS),
     "only these columns, in this order"},
    {"Rows and columns", "drop", 0, TAKES_MANY, AT(options.drop), TYPERS,
     VALUE("GLOB[,GLOB]", OFFER_COLUMNS), "leave these columns out"},
    {"Rows and columns", "rename", 0, TAKES_MANY, AT(options.renames), TYPERS,
     VALUE("OLD=NEW", OFFER_COLUMNS), "give a column another name"},
    {"Rows and columns", "where", 0, TAKES_MANY, AT(options.where), TYPERS,
     VALUE("EXPR", OFFER_COLUMNS),
     "only rows where 'COL >= 5', 'COL in A,B', 'COL in @FILE' or 'COL is null'\n"
     "Also =, !=, <, <=, >, not in, and is not null. All must hold."},
    {"Rows and columns", "fill", 0, TAKES_MANY, AT(options.fills), TYPERS,
     VALUE("GLOB=VALUE", OFFER_COLUMNS), "put VALUE in place of nulls"},
    {"Rows and columns", "limit", 0, TAKES_TEXT, AT(options.limit), WRITERS, VALUE("N"),
     "only the first N rows of each table; stops the download"},
    {"Rows and columns", "sample", 0, TAKES_TEXT, AT(options.sample), TYPERS, VALUE("PERCENT"),
     "keep about this share of the rows"},
    {"Rows and columns", "sample-by", 0, TAKES_TEXT, AT(options.sample_by), TYPERS,
     VALUE("COL", OFFER_COLUMNS), "sample whole keys, the same ones in every table"},
    {"Rows and columns", "seed", 0, TAKES_TEXT, AT(options.seed), TYPERS, VALUE("N"),
     "draw another sample (0)"},
    {"Rows and columns", "rows", 'n', TAKES_COUNT, AT(rows), FOR_HEAD, VALUE("N"), "how many (10)"},
    {"Rows and columns", "rows", 'n', TAKES_COUNT, AT(rows), FOR_STATS, VALUE("N"),
     "how many groups to show (100; all with --json or --format)"},
    {"Rows and columns", "by", 0, TAKES_MANY, AT(by), FOR_STATS, VALUE("COL[,COL]", OFFER_COLUMNS),
     "a result for each value of COL"},

    {"Output", "out", 'o', TAKES_TEXT, AT(options.out), FOR_EXPORT, VALUE("FILE", OFFER_FILES),
     "write here instead of to standard output"},
    {"Output", "excel", 0, TAKES_NOTHING, AT(excel), FOR_EXPORT, {0},
     "for spreadsheets: a byte-order mark, and formulas kept as text"},
    {"Output", "out", 'o', TAKES_TEXT, AT(options.out), WRITERS | FOR_FETCH,
     VALUE("FOLDER", OFFER_FOLDERS),
     "where to write\n"
     "By default ./NAME-parquet, after the source; for fetch, the current folder."},
    {"Output", "out", 'o', TAKES_TEXT, AT(options.out), FOR_SCHEMA, VALUE("FILE", OFFER_FILES),
     "also write the draft here, to edit and pass to --schema"},
    {"Output", "path", 'p', TAKES_TEXT, AT(options.out), FOR_FETCH, VALUE("FOLDER", OFFER_FOLDERS),
     "the same as --out"},
    {"Output", "unzip", 0, TAKES_NOTHING, AT(unzip), FOR_FETCH, {0},
     "write the members and never the archive"},
    {"Output", "format", 0, TAKES_TEXT, AT(format), FOR_SCHEMA,
     VALUE("NAME", 0, "json spark pandas polars sql"),
     "print as json, or as code for spark, pandas, polars or sql"},
    {"Output", "format", 0, TAKES_TEXT, AT(format), FOR_STATS, VALUE("NAME", 0, "csv json"),
     "print every group as csv or json"},
    {"Output", "partition-by", 0, TAKES_MANY, AT(options.partition_by), WRITERS,
     VALUE("COL[,COL]", OFFER_COLUMNS), "a folder for each value of COL"},
    {"Output", "partitions", 0, TAKES_COUNT, AT(options.partitions), WRITERS, VALUE("N"),
     "N parts of about equal size; with --partition-by, N hash buckets"},
    {"Output", "part-rows", 0, TAKES_COUNT, AT(options.part_rows), WRITERS, VALUE("N"),
     "at most this many rows in each file"},
    {"Output", "part-size", 0, TAKES_SIZE, AT(options.part_size), WRITERS, VALUE("SIZE"),
     "about this much in each file (128MB)\n"
     "kB and MB count in thousands; K, M, KiB and MiB in 1024s."},
    {"Output", "level", 0, TAKES_COUNT, AT(options.level), WRITERS, VALUE("N"),
     "zstd level, 1 to 19 (by default, tuned for each page)"},
    {"Output", "force", 0, TAKES_NOTHING, AT(options.force),
     WRITERS | FOR_FETCH | FOR_SCHEMA | FOR_EXPORT, {0},
     "remake what is up to date; overwrite the FILE of -o\n"
     "A file of yours in the way of fetch is renamed to NAME.bak."},

    {"Run", "threads", 0, TAKES_COUNT, AT(options.threads), TYPERS | INSPECTORS, VALUE("N"),
     "how many (by default, one for each usable core)\n"
     "64 at most."},
    {"Run", "memory", 0, TAKES_SIZE, AT(options.memory), TYPERS, VALUE("SIZE"),
     "the budget that sizes row groups (256MiB)\n"
     "A row group holds up to an eighth of this in typed values."},
    {"Run", "memory", 0, TAKES_SIZE, AT(options.memory), FOR_STATS, VALUE("SIZE"),
     "what the figures may take (1GiB)"},
    {"Run", "quiet", 'q', TAKES_NOTHING, AT(quiet), ALL, {0}, "no progress, notes or summary"},
    {"Run", "json", 0, TAKES_NOTHING, AT(json), ALL, {0}, "print the result as JSON"},
    {"Run", "help", 'h', TAKES_NOTHING, AT(help), ALL, {0}, "show this help"},
    {0},
};
/* clang-format on */

static bool spells(const char *word, const cli_option *option) {
    if (word[0] != '-' || word[1] != '-')
        return word[0] == '-' && word[1] && word[1] == option->letter && !word[2];
    size_t length = strcspn(word + 2, "=");
    return strncmp(word + 2, option->name, length) == 0 && !option->name[length];
}

const cli_option *cli_find_option(const cli_command *command, const char *word) {
    for (const cli_option *option = cli_options; option->name; option++)
        if ((option->commands & command->bit) && spells(word, option))
            return option;
    return NULL;
}
