#pragma once

#include "base/buffer.h"

#define KI_BASE64_SIZE(count) (((size_t)(count) + 2) / 3 * 4)

/* Writes KI_BASE64_SIZE(count) characters, and no NUL. */
void ki_base64(const void *bytes, size_t count, char *out);
