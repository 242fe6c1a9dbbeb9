/* A gzip file of one member or several, with every checksum verified. */
#pragma once

#include "source/reader.h"

kingest_status ki_gzip_open(ki_reader *reader, ki_source **out, kingest_error *err);
