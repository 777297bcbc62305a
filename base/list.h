/* A list is a pointer and a count, both zero at first. */
#pragma once

#include "base/memory.h"

/* Adds a zeroed item, and gives its address, which lasts until the next is added. */
#define APPEND(items, count) ((items) = xgrow(items, count, sizeof *(items)), &(items)[(count)++])
