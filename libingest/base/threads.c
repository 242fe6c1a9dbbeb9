#include "base/threads.h"

#include <sched.h>
#include <stdlib.h>

#include "base/files.h"

size_t ki_usable_cores(void) {
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : (size_t)CPU_COUNT(&allowed);
    ki_buffer limit = {0};
    kingest_error absent;
    if (ki_read_file("/sys/fs/cgroup/cpu.max", KI_KIB, &limit, &absent) == KINGEST_OK) {
        char *rest;
        size_t quota = strtoul(ki_buffer_string(&limit), &rest, 10);
        size_t period = strtoul(rest, NULL, 10);
        if (quota && period)
            cores = KI_MIN(cores, (quota + period - 1) / period);
    }
    ki_buffer_free(&limit);
    return KI_MIN(cores, KI_MAX_THREADS);
}
