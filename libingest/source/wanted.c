#include "source/wanted.h"

#include <stdlib.h>

#include "base/near.h"
#include "base/text.h"
#include "source/select.h"

struct ki_wish {
    bool granted;
    ki_near nearest;
};

kingest_status ki_wanted_offer(ki_wanted *wanted, const char *path, bool *picked,
                               kingest_error *err) {
    *picked = wanted->globs.count == 0;
    if (!*picked && !wanted->wishes &&
        !(wanted->wishes = calloc(wanted->globs.count, sizeof(ki_wish))))
        return ki_out_of_memory(err);
    for (size_t i = 0; i < wanted->globs.count; i++) {
        ki_wish *wish = &wanted->wishes[i];
        if (ki_member_matches(wanted->globs.items[i], path))
            *picked = wish->granted = true;
        else if (!wish->granted)
            KI_TRY(ki_near_consider(&wish->nearest, ki_base_name(wanted->globs.items[i]),
                                    ki_base_name(path), path, err));
    }
    return KINGEST_OK;
}

kingest_status ki_wanted_check(const ki_wanted *wanted, kingest_error *err) {
    for (size_t i = 0; i < wanted->globs.count; i++) {
        const ki_wish *wish = wanted->wishes ? &wanted->wishes[i] : &(ki_wish){0};
        if (wish->granted)
            continue;
        ki_error_set(err, KINGEST_EUSAGE, "no file matches -f %s", wanted->globs.items[i]);
        ki_near_tell(&wish->nearest, err);
        return ki_fail(err, KINGEST_EUSAGE, "%s. kingest ls lists them all", err->message);
    }
    return KINGEST_OK;
}

void ki_wanted_free(ki_wanted *wanted) {
    for (size_t i = 0; wanted->wishes && i < wanted->globs.count; i++)
        ki_near_free(&wanted->wishes[i].nearest);
    free(wanted->wishes);
}
