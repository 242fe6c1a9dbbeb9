/* Reading the tables that kingest wrote. */
#pragma once

#include "kingest/ingest.h"
