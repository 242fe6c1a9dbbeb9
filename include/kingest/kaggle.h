/* Credentials, search and downloads. */
#pragma once

#include "kingest/common.h"
