/* Where a running server reports trouble that it has no caller to return to. */
#pragma once

/* Takes one line, with no newline. Any thread may call it. */
typedef void log_function(const char *format, ...) __attribute__((format(printf, 1, 2)));
