/* The device that the emulator claims to be. */
#pragma once

#include "runner/guest/protocol.h"

/* It has an sm_80's features and the modelled card's size, so that a grid which is sized from these
 * facts suits that card. */
struct device_facts emulated_facts(void);
