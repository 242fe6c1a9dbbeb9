#include "support/scratch.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/files.h"

static char folder[] = "/dev/shm/kingest-XXXXXX";

static void remove_folder(void) {
    kingest_error ignored;
    (void)ki_remove_tree(folder, &ignored);
}

void enter_scratch_folder(void) {
    static bool entered;
    if (entered)
        return;
    entered = true;
    (void)prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    if (!mkdtemp(folder) || chdir(folder) != 0 || atexit(remove_folder) != 0)
        abort();
}
