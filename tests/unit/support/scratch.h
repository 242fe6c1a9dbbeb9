/* A folder to work in, for programs that make thousands of tiny runs. */
#pragma once

/* Makes one in memory the current folder, until it is removed at the exit. Later calls do nothing.
 * It also turns huge pages off, since clearing them would take most of the time. */
void enter_scratch_folder(void);

#define LIST(...)                                                                                  \
    (kingest_strings) {                                                                            \
        (const char *[]){__VA_ARGS__}, KI_COUNT(((const char *[]){__VA_ARGS__}))                   \
    }
