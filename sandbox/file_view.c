#include "sandbox/file_view.h"

#include "base/file.h"
#include "base/list.h"

static const char *const system_libraries[] = {
    "/etc/ld.so.cache",
    "/lib/x86_64-linux-gnu",
    "/usr/lib/x86_64-linux-gnu",
    "/lib/aarch64-linux-gnu",
    "/usr/lib/aarch64-linux-gnu",
    "/lib/ld-linux-aarch64.so.1",
    "/lib64",
    "/usr/lib64",
};

void file_view_add(struct file_view *view, const char *path, enum view_access access)
{
    if (!file_exists(path))
        return;

    *APPEND(view->entries, view->count) = (struct view_entry){xstrdup(path), access};
}

void file_view_add_system_libraries(struct file_view *view)
{
    for (size_t i = 0; i < COUNT_OF(system_libraries); i++)
        file_view_add(view, system_libraries[i], VIEW_READ);

    /* /usr/lib also holds programs' own data, so it is shown whole only where libc lies in it. */
    if (file_exists("/usr/lib/libc.so.6"))
        file_view_add(view, "/usr/lib", VIEW_READ);
}

void file_view_free(struct file_view *view)
{
    for (size_t i = 0; i < view->count; i++)
        free(view->entries[i].path);
    free(view->entries);
    *view = (struct file_view){0};
}
