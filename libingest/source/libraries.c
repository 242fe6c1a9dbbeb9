#include "source/libraries.h"

#include <dlfcn.h>
#include <pthread.h>

struct ki_curl ki_curl;
struct ki_archive ki_archive;

typedef struct {
    const char *name;
    void **slot;
} symbol;

typedef struct {
    const char *file;
    const symbol *symbols; /* ends with a NULL name */
    bool loaded;
} library;

static bool resolve(const library *wanted) {
    void *handle = dlopen(wanted->file, RTLD_LAZY); /* never closed */
    for (const symbol *next = wanted->symbols; handle && next->name; next++) {
        *next->slot = dlsym(handle, next->name);
        if (!*next->slot)
            return false;
    }
    return handle;
}

static kingest_status load(library *wanted, kingest_error *err) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool loaded = wanted->loaded = wanted->loaded || resolve(wanted);
    pthread_mutex_unlock(&lock);
    return loaded ? KINGEST_OK
                  : ki_fail(err, KINGEST_EINTERNAL, "cannot load %s, so install it: %s",
                            wanted->file, dlerror());
}

#define CURL_SYMBOL(name) {"curl_" #name, (void **)&ki_curl.name},
#define ARCHIVE_SYMBOL(name) {"archive_" #name, (void **)&ki_archive.name},

kingest_status ki_load_curl(kingest_error *err) {
    static const symbol symbols[] = {KI_CURL_CALLS(CURL_SYMBOL){0}};
    static library curl = {"libcurl.so.4", symbols, false};
    return load(&curl, err);
}

kingest_status ki_load_archive(kingest_error *err) {
    static const symbol symbols[] = {KI_ARCHIVE_CALLS(ARCHIVE_SYMBOL){0}};
    static library archive = {"libarchive.so.13", symbols, false};
    return load(&archive, err);
}
