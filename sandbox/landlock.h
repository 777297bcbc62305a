/* Confinement of files by Landlock, for machines that deny user namespaces. */
#pragma once

#include "base/error.h"
#include "sandbox/file_view.h"

/* Limits this process and its children to the view, for good. Needs no_new_privs. */
bool landlock_confine(const struct file_view *view, struct error *err);
