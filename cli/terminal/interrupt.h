/* Last words for Ctrl-C and SIGTERM. The process still dies of the signal, as shells expect. */
#pragma once

#include <stdbool.h>

/* From now on, the message goes to standard error when such a signal comes; with `as_json` it also
 * goes to standard output as {"error"}. A later message replaces it. */
void interrupt_explain(const char *message, bool as_json);

/* Back to dying in silence. */
void interrupt_forget(void);
