/* Finds the user's credential where the official client does, and in its order. */
#pragma once

#include "base/watch.h"
#include "kaggle/json.h"

#define KI_GET_A_TOKEN                                                                             \
    "Get a token or a kaggle.json at https://www.kaggle.com/settings/api, and install it with "    \
    "`kingest auth FILE`, or paste it into `kingest auth -`"
#define KI_CREDENTIAL_LIMIT 65536 /* bytes in a file */

typedef enum { KI_ANONYMOUS, KI_TOKEN, KI_KEY, KI_OAUTH } ki_credential_kind;

/* Zero is no credential. */
typedef struct {
    ki_credential_kind kind;
    char *place;  /* a file's path, or the names of variables */
    char *secret; /* may be "" for KI_OAUTH, until it is refreshed */
    char *user;   /* "" where only Kaggle knows */
    cJSON *file;  /* if it came from JSON */
} ki_credential;

/* Finding none is no error. A file that others can use is first made private, or else refused.
 * Free `out` whatever the result. */
kingest_status ki_credential_find(ki_watch *watch, ki_credential *out, kingest_error *err);
/* Reads a token, a kaggle.json or an OAuth file, whichever `text` holds. */
kingest_status ki_credential_parse(const char *text, const char *place, ki_credential *out,
                                   kingest_error *err);
void ki_credential_free(ki_credential *credential);

/* Where a file of this kind is looked for; to free. */
kingest_status ki_credential_path(ki_credential_kind kind, char **out, kingest_error *err);
/* Whether `text` can go into a header as it is. */
bool ki_is_token(const char *text);
