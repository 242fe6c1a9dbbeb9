#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "kaggle/handle.h"
#include "support/check.h"

#define AUTO KINGEST_SOURCE_AUTO
#define COMPETITION KINGEST_SOURCE_COMPETITION
#define DATASET KINGEST_SOURCE_DATASET

static void expect(const char *spec, kingest_source_kind kind, const char *expected) {
    kingest_error err;
    ki_handle handle;
    char got[400] = "refused";
    if (ki_handle_parse(spec, kind, &handle, &err) != KINGEST_OK)
        assert_int_equal(err.status, KINGEST_EUSAGE);
    else if (handle.kind == KI_DATASET)
        snprintf(got, sizeof got, "%s/%s@%d", handle.owner, handle.slug, handle.version);
    else if (handle.kind == KI_COMPETITION)
        snprintf(got, sizeof got, "%s", handle.slug);
    else
        snprintf(got, sizeof got, "%s", handle.kind == KI_URL ? "url" : "local");
    if (strcmp(got, expected) != 0)
        fail_msg("%s gives %s, not %s", spec, got, expected);
}

static void names(void **state) {
    (void)state;
    expect("titanic", AUTO, "titanic");
    expect("UBC-OCEAN", AUTO, "UBC-OCEAN");
    expect("uciml/iris", AUTO, "uciml/iris@0");
    expect("uciml/iris/3", AUTO, "uciml/iris@3");
    expect("uciml/iris/versions/12", AUTO, "uciml/iris@12");
    expect("iris", DATASET, "/iris@0");
    expect("uciml/iris", COMPETITION, "refused");
    expect("uciml/iris/versions/0", DATASET, "refused");
    expect("uciml/iris/99999999999", DATASET, "refused");
    expect("a b", COMPETITION, "refused");
    expect("", DATASET, "refused");
}

static void pages(void **state) {
    (void)state;
    static const char *const competitions[] = {
        "https://www.kaggle.com/competitions/titanic",
        "https://www.kaggle.com/competitions/titanic/data?select=train.csv",
        "https://kaggle.com/c/titanic/rules",
        "HTTP://WWW.KAGGLE.COM/c/titanic#top",
        "www.kaggle.com/c/titanic/",
        "https://www.kaggle.com/api/v1/competitions/data/download-all/titanic",
    };
    static const char *const third_versions[] = {
        "https://www.kaggle.com/datasets/uciml/iris/versions/3",
        "kaggle.com/datasets/uciml/iris/versions/3/data?select=Iris.csv",
        "https://www.kaggle.com/uciml/iris/version/3",
        "https://www.kaggle.com/api/v1/datasets/download/uciml/iris?datasetVersionNumber=3&a=b",
    };
    for (size_t i = 0; i < KI_COUNT(competitions); i++) {
        expect(competitions[i], AUTO, "titanic");
        expect(competitions[i], COMPETITION, "titanic");
    }
    for (size_t i = 0; i < KI_COUNT(third_versions); i++)
        expect(third_versions[i], AUTO, "uciml/iris@3");
    expect("https://www.kaggle.com/datasets/uciml/iris/data", DATASET, "uciml/iris@0");
    expect("https://www.kaggle.com/uciml/iris", AUTO, "uciml/iris@0");
    expect("https://www.kaggle.com/code/ada/notebook", AUTO, "refused");
    expect("https://www.kaggle.com/datasets/uciml", AUTO, "refused");
    expect("https://www.kaggle.com", AUTO, "refused");
}

static void other_urls(void **state) {
    (void)state;
    expect("https://example.org/c/titanic", AUTO, "url");
    expect("https://www.kaggle.com.example.org/c/titanic", AUTO, "url");
    expect("https://kaggle.com@example.org/c/titanic", AUTO, "url");
    expect("s3://bucket/key", AUTO, "refused");
    expect("file:///tmp/a.csv", AUTO, "refused");
}

static void paths_never_go_to_kaggle(void **state) {
    (void)state;
    static const char *const paths[] = {
        "-",       "",    "./titanic", "../titanic", "/no/such", "titanic/", "data/train.csv",
        "gone.gz", "a/*", "train?",    "a#b",        "a/b/c",    "~/data",   "a/b/versions/x",
    };
    for (size_t i = 0; i < KI_COUNT(paths); i++)
        expect(paths[i], AUTO, "local");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names),
        cmocka_unit_test(pages),
        cmocka_unit_test(other_urls),
        cmocka_unit_test(paths_never_go_to_kaggle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
