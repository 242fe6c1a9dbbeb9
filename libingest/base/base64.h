#pragma once

#include "base/buffer.h"

void ki_append_base64(ki_buffer *out, const void *bytes, size_t count);
