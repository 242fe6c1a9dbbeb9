/* Credentials, search and downloads. A `monitor` may be NULL. */
#pragma once

#include "kingest/common.h"

/* Says which credential is meant, and never holds its secret. */
typedef struct {
    const char *kind; /* "token", "key" or "oauth" */
    char place[1024]; /* a file's path, or the names of variables */
    char user[128];   /* may be empty after an install */
} kingest_account;

/* Finds the credential in use, and asks Kaggle whose it is. */
KINGEST_API kingest_status kingest_auth_check(const kingest_monitor *monitor, kingest_account *out,
                                              kingest_error *err);
/* Saves a token, a kaggle.json or an OAuth file, given as `text`, where the official client looks
 * too. `origin` names it in messages. Needs no network. */
KINGEST_API kingest_status kingest_auth_install(const char *text, const char *origin,
                                                const kingest_monitor *monitor,
                                                kingest_account *out, kingest_error *err);

/* Zero is the default for every field. */
typedef struct {
    kingest_strings words;
    bool datasets;       /* rather than competitions */
    const char *sort_by; /* --sort-by */
    uint64_t page;       /* from 1 */
    kingest_monitor monitor;
} kingest_query;

/* What Kaggle leaves out is "" or 0. Dates are ISO 8601. */
typedef struct {
    char name[264]; /* as kingest takes it: "titanic", "uciml/iris" */
    char title[256];

    char category[64]; /* of a competition */
    char reward[64];
    char deadline[40];
    uint64_t teams;
    bool entered;

    char license[128]; /* of a dataset */
    char updated[40];
    uint64_t bytes;
    uint64_t downloads;
    uint64_t votes;
} kingest_match;

typedef struct {
    kingest_match *items;
    size_t count;
    uint64_t next_page; /* 0 if this is known to be the last */
} kingest_matches;

/* Free `out` whatever the result. */
KINGEST_API kingest_status kingest_search(const kingest_query *query, kingest_matches *out,
                                          kingest_error *err);
KINGEST_API void kingest_matches_free(kingest_matches *matches);

typedef struct {
    const char *path; /* from the output folder */
    uint64_t bytes;
    bool up_to_date; /* it was there already */
} kingest_fetched;

/* Zero is the default for every field. Each has the meaning of the flag named beside it. */
typedef struct {
    kingest_source_kind kind; /* -c, -d */
    const char *out;          /* --out; the current folder by default */
    kingest_strings files;    /* --file */
    kingest_strings skip;     /* --skip */
    bool unzip;               /* --unzip */
    bool force;               /* --force */
    kingest_monitor monitor;

    /* Told of each file once it is in place. `file` dies with the call. */
    void (*fetched)(void *user, const kingest_fetched *file);
    void *user;
} kingest_fetch_options;

/* Saves the archive of `source`, or its members. */
KINGEST_API kingest_status kingest_fetch(const char *source, const kingest_fetch_options *options,
                                         kingest_error *err);
