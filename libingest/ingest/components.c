/* What this build runs on, for bug reports. */
#include <cJSON.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "base/cpu.h"
#include "base/env.h"
#include "source/libraries.h"

kingest_status kingest_components(void (*tell)(void *user, const char *name, const char *version),
                                  void *user, kingest_error *err) {
    ki_kernel kernel;
    KI_TRY(ki_kernel_pick(ki_getenv("KINGEST_KERNEL"), &kernel, err));
    KI_TRY(ki_load_curl(err));
    KI_TRY(ki_load_archive(err));
    tell(user, "libcurl", ki_curl.version_info(CURLVERSION_NOW)->version);
    tell(user, "libarchive", ki_archive.version_string() + strlen("libarchive "));
    tell(user, "cJSON", cJSON_Version());
    tell(user, "zlib", zlibVersion());
    tell(user, "zstd", ZSTD_versionString());
#ifdef KI_HAVE_ISAL
    tell(user, "ISA-L", KI_HAVE_ISAL); /* as built against: it cannot be asked */
#endif
    tell(user, "kernel", ki_kernel_name(kernel));
    return KINGEST_OK;
}
