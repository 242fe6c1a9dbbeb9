/* A --schema file. */
#include "fuzz.h"

#include "schema/file.h"

void fuzz_one(char *input, size_t size) {
    ki_schema schema = {0};
    kingest_error err;
    kingest_status status = ki_schema_parse(&schema, input, "schema.json", &err);
    assert_true(status == KINGEST_OK || status == KINGEST_EUSAGE);
    if (status == KINGEST_OK) {
        ki_rules rules = {0};
        const char *names[] = {"train"}, *member = size % 2 ? "train_1.csv" : input;
        ki_schema_apply(ki_schema_find(&schema, member, (kingest_strings){names, 1}), "id", &rules);
        assert_false(rules.set && rules.drafted);
    }
    ki_schema_free(&schema);
}
