#pragma once

/* How many cores this process may run on; at least one. */
int cores_usable(void);
