/* The files that a confined program can see. Each keeps its usual path. */
#pragma once

#include <stddef.h>

enum view_access {
    VIEW_READ,   /* read and run */
    VIEW_WRITE,  /* a folder to create, change and remove files in */
    VIEW_DEVICE, /* a device node, to read and write */
    VIEW_PROC,   /* /proc, with other processes' memory and files out of reach */
};

struct view_entry {
    char *path;
    enum view_access access;
};

/* Starts as {0}, which shows nothing. */
struct file_view {
    struct view_entry *entries;
    size_t count;
};

/* Adds an absolute path, if it exists. */
void file_view_add(struct file_view *view, const char *path, enum view_access access);

/* Adds what a dynamically linked program needs in order to start. */
void file_view_add_system_libraries(struct file_view *view);

void file_view_free(struct file_view *view);

#define AUTO_VIEW __attribute__((cleanup(file_view_free)))
