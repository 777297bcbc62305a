/* The problems on offer: the built-in ones, and those in the folders that the user names. */
#pragma once

#include "runner/problem/problem.h"

struct library;

/* A later folder's file replaces an earlier one of the same id, even if it is broken. A folder that
 * cannot be read is an error; a broken problem is not, and is set aside with its error. */
bool library_load(const char *const *folders, size_t folder_count, struct library **out,
                  struct error *err);
void library_free(struct library *library);

/* Calls `visit` for each problem's file in the folder, in order of name. */
bool library_visit_folder(const char *folder, void (*visit)(const char *path, void *context),
                          void *context, struct error *err);

/* A library that borrows the working problems of `whole`, so that some can be dropped from it. */
struct library *library_view(const struct library *whole);
void library_drop(struct library *library, const char *id);

/* Lends a view one more problem, in place of any with its id. */
void library_put(struct library *view, struct problem *problem);

/* NULL unless the library has a working problem with that id. */
const struct problem *library_get(const struct library *library, const char *id);

/* Each id with its problem's version, as the text of a JSON object; the caller's to free. */
char *library_versions(const struct library *library);

/* The problem that this one names as its sibling, if the library has it; or NULL. */
const struct problem *library_sibling(const struct library *library, const struct problem *problem);

/* The working problems, in order of id. */
size_t library_count(const struct library *library);
const struct problem *library_at(const struct library *library, size_t index);

/* Why each broken file was set aside, with its name and line. */
size_t library_error_count(const struct library *library);
const char *library_error_at(const struct library *library, size_t index);

/* An unknown id is an ERROR_INPUT that offers the nearest; a broken problem's gives its error. */
bool library_find(const struct library *library, const char *id, const struct problem **out,
                  struct error *err);

/* The problem that a source file's path names (see problem_guess). */
bool library_guess(const struct library *library, const char *path, const struct problem **out,
                   struct error *err);

/* The one of `ids` that `typed` misspells, spells in another way or alone begins; or NULL. */
const char *problem_suggest(const char *typed, const char *const *ids, size_t count);

/* Which of `ids` a path names: by the file's name (relu.cu, Vector_Add.cu, relu-v2.cu), else by
 * its folder's. None, or several, is an ERROR_INPUT that lists the candidates. */
bool problem_guess(const char *path, const char *const *ids, size_t count, size_t *index,
                   struct error *err);
