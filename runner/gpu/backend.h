/* A GPU as the executor's back end. */
#pragma once

#include "runner/backend/backend.h"

/* It lasts as long as the executor's process. */
bool gpu_backend_create(struct backend **out, struct fault *fault);
