/* The CRC-32 of zip, gzip and Parquet pages. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start with 0, and pass the result back in to continue. */
uint32_t ki_crc32(uint32_t crc, const void *bytes, size_t count);
