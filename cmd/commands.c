#include <string.h>

#include "options.h"

#define MANY SIZE_MAX

/* clang-format off */
const cli_command cli_commands[] = {
    {"auth", FOR_AUTH, cli_auth, 0, 1, {"[FILE|-]", OFFER_FILES, NULL},
     "install a kaggle.json or a token; with no FILE, check the one in use",
     "kingest auth ~/Downloads/kaggle.json\n"
     "kingest auth\n"},
    {"search", FOR_SEARCH, cli_search, 0, MANY, {"[WORDS]", 0, NULL},
     "find competitions or datasets",
     "kingest search house prices\n"
     "kingest search --datasets iris --sort-by votes\n"},
    {"ls", FOR_LS, cli_ls, 1, MANY, {"SRC...", OFFER_SOURCES, NULL},
     "list members, sizes and their tables; accepts ingest's options",
     "kingest ls titanic\n"
     "kingest ls parcels.zip --json\n"},
    {"fetch", FOR_FETCH, cli_fetch, 1, 1, {"SRC", OFFER_SOURCES, NULL},
     "save the archive, or with --unzip its members",
     "kingest fetch -c titanic\n"
     "kingest fetch -d uciml/iris --unzip -o iris\n"},
    {"schema", FOR_SCHEMA, cli_schema, 1, MANY, {"SRC...", OFFER_SOURCES, NULL},
     "draft a schema from the first rows",
     "kingest schema titanic -o schema.json\n"
     "kingest schema parcels.zip -f train.csv --format spark\n"},
    {"ingest", FOR_INGEST, cli_ingest, 1, MANY, {"SRC...", OFFER_SOURCES, NULL},
     "download, unzip, type, write Parquet, report",
     "kingest ingest titanic -o data\n"
     "kingest ingest parcels.zip -f train.csv --partition-by country -o by-country\n"
     "kingest ingest parcels.zip --sample 10 --sample-by customer_id --compact -o small\n"
     "unzip -p parcels.zip test.csv | kingest ingest - --table test -o piped\n"},
    {"head", FOR_HEAD, cli_head, 1, 1, {"SRC|OUT/TABLE", OFFER_SOURCES, NULL},
     "show the first rows",
     "kingest head titanic -f train.csv\n"
     "kingest head data/train -n 3\n"},
    {"report", FOR_REPORT, cli_report, 1, 2, {"OUT [TABLE]", OFFER_FOLDERS | OFFER_TABLES, NULL},
     "show the stored report",
     "kingest report data\n"
     "kingest report data train\n"},
    {"stats", FOR_STATS, cli_stats, 1, 1, {"OUT/TABLE", OFFER_FOLDERS, NULL},
     "count, sum, mean, min and max, whole or by group",
     "kingest stats data/train\n"
     "kingest stats data/train --by country --columns late,weight_kg\n"},
    {"export", FOR_EXPORT, cli_export, 1, 1, {"OUT/TABLE", OFFER_FOLDERS, NULL},
     "write one CSV",
     "kingest export data/sample_submission -o submission.csv\n"
     "kingest export data/train --columns parcel_id,late | gzip > labels.csv.gz\n"},
    {"verify", FOR_VERIFY, cli_verify, 1, 1, {"OUT", OFFER_FOLDERS, NULL},
     "check every page's CRC and the row counts",
     "kingest verify data\n"},
    {"stage", FOR_STAGE, cli_stage, 1, MANY, {"SRC...", OFFER_SOURCES, NULL},
     "do one share of an ingest, on any machine",
     "kingest stage parcels.zip -o shared --member train.csv\n"
     "kingest ingest parcels.zip -o shared\n"},
    {"completion", FOR_COMPLETION, cli_completion, 1, 1, {"SHELL", 0, "bash zsh fish"},
     "print the script that makes Tab work in bash, zsh or fish",
     "source <(kingest completion bash)\n"},
    {"help", FOR_HELP, cli_help, 0, 1, {"[COMMAND]", OFFER_COMMANDS, NULL},
     "show a command's options and examples",
     "kingest help ingest\n"},
    {"version", FOR_VERSION, cli_version, 0, 0, {"", 0, NULL},
     "name the version, the libraries and the kernel in use",
     "kingest --version\n"},

    {"__complete", FOR_HELP, cli_complete, 1, 2, {"-- LINE [BASH_WORD]", 0, NULL}, NULL, NULL},
    {"__manual", FOR_HELP, cli_manual, 1, 1, {"man|markdown", 0, NULL}, NULL, NULL},
    {0},
};
/* clang-format on */

const cli_command *cli_find_command(const char *name) {
    for (const cli_command *command = cli_commands; command->name; command++)
        if (strcmp(command->name, name) == 0)
            return command;
    return NULL;
}
