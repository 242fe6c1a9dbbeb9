#include "kingest/common.h"

const char *kingest_version(void) {
    return KINGEST_VERSION;
}
