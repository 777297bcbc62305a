/* Copies of the database. */
#include "server/store/store.h"
