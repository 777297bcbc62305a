/* cmocka, and what the emulator's tests add to it. */
#pragma once

#include "base/memory.h"
#include "base/text.h"
#include "tests/unit/emulator/rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static inline void assert_ran(const struct rig *rig, bool succeeded)
{
    if (!succeeded)
        fail_msg("%s", rig->fault.message);
}

static inline void assert_fault(const struct rig *rig, bool succeeded, enum fault_kind kind,
                                const char *words)
{
    if (succeeded)
        fail_msg("no fault, where one with \"%s\" was due", words);
    if (rig->fault.kind != kind || !strstr(rig->fault.message, words))
        fail_msg("fault %u, \"%s\", where %u with \"%s\" was due", rig->fault.kind,
                 rig->fault.message, kind, words);
}

/* Opens a rig on the file that the environment variable names. */
static inline void open_named(struct rig *rig, const char *variable)
{
    AUTO_FREE char *ptx = rig_read(getenv(variable));

    assert_ran(rig, rig_open(rig, ptx, EMULATOR_FASTEST));
}

/* The number of the line in a source file that ends in the comment "// label". */
static inline uint32_t labelled_line(const char *path, const char *label)
{
    AUTO_FREE char *source = rig_read(path);
    AUTO_FREE char *comment = xformat("// %s\n", label);
    const char *found = strstr(source, comment);
    uint32_t line = 1;

    assert_non_null(found);
    for (const char *at = source; at < found; at++)
        line += *at == '\n';
    return line;
}
