/* The emulator as the executor's back end. */
#pragma once

#include "runner/backend/backend.h"

/* It lasts as long as the executor's process. */
bool emulated_backend_create(struct backend **out, struct fault *fault);

/* The device has an sm_80's features and the modelled card's size, so that a grid which is sized
 * from these facts suits that card. */
struct device_facts emulated_facts(void);
