/* The public API of libingest. The library never prints and never exits. */
#pragma once

#include "kingest/common.h"
#include "kingest/ingest.h"
#include "kingest/inspect.h"
#include "kingest/kaggle.h"
#include "kingest/report.h"
