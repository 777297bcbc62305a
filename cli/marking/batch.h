/* Grading every .cu file below a folder, on several workers at once. */
#pragma once

#include "cli/marking/handed_in.h"
#include "runner/core/result.h"
#include "runner/problem/library.h"

struct batch_settings {
    const char *folder;
    const struct library *library;
    const struct problem *problem; /* NULL to guess each file's */
    enum device_choice device;
    int worker_count; /* 0 for as many as the cores and the memory suit */
};

struct graded_file {
    struct handed_in file;
    const struct problem *problem; /* NULL if it cannot be told */
    struct result *result;
    char *error; /* in place of a result, if the file cannot be graded */
};

struct graded_folder {
    struct graded_file *files; /* in order of path */
    size_t count;
};

/* A file that cannot be graded stops nothing. `out` starts as {0}, and must always be freed. */
bool batch_grade(const struct batch_settings *settings, struct graded_folder *out,
                 struct error *err);
void graded_folder_free(struct graded_folder *folder);

#define AUTO_GRADED_FOLDER __attribute__((cleanup(graded_folder_free)))
