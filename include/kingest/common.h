/* Statuses, errors and callbacks that every call shares. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KINGEST_API extern "C" __attribute__((visibility("default")))
#else
#define KINGEST_API __attribute__((visibility("default")))
#endif

#define KINGEST_UNKNOWN_SIZE UINT64_MAX

typedef enum {
    KINGEST_OK,
    KINGEST_EINTERNAL, /* out of memory, or a fault in kingest */
    KINGEST_EUSAGE,    /* a wrong option, or a source that does not exist */
    KINGEST_EAUTH,     /* credentials or access */
    KINGEST_ENET,
    KINGEST_EDATA, /* bad data or a bad archive */
    KINGEST_EDISK,
    KINGEST_ECANCELLED,
} kingest_status;

/* Messages and notes quote the user's data: escape them before they reach a terminal. */
typedef struct {
    kingest_status status;
    char message[2048];
} kingest_error;

typedef struct {
    const char **items;
    size_t count;
} kingest_strings;

typedef enum {
    KINGEST_SOURCE_AUTO, /* an existing path wins over a Kaggle name */
    KINGEST_SOURCE_COMPETITION,
    KINGEST_SOURCE_DATASET,
} kingest_source_kind;

typedef struct {
    const char *member;   /* the file being read; may be empty */
    uint64_t bytes;       /* as stored or transferred, so far */
    uint64_t bytes_total; /* or KINGEST_UNKNOWN_SIZE */
    uint64_t rows;
    double seconds;
} kingest_progress;

/* Any callback may be NULL. They run on any thread; `note` and `progress` one call at a time. */
typedef struct {
    void *user;
    void (*note)(void *user, const char *text);
    void (*progress)(void *user, const kingest_progress *progress); /* a few times a second */
    bool (*cancelled)(void *user);                                  /* polled often */
} kingest_monitor;

/* The library's version, such as "0.1.0". */
KINGEST_API const char *kingest_version(void);

/* Tells `tell` the version of each library in use, and last which "kernel" scans text on this
 * processor. The strings die with each call. */
KINGEST_API kingest_status kingest_components(void (*tell)(void *user, const char *name,
                                                           const char *version),
                                              void *user, kingest_error *err);
