/* Where the judge and its files are. Every result is the caller's to free. */
#pragma once

enum user_folder {
    FOLDER_CACHE,
    FOLDER_CONFIG,
    FOLDER_DATA,
};

/* The judge's folder by the XDG variables, such as ~/.config/judge. It may not exist yet. */
char *path_user_folder(enum user_folder folder);

/* The running binary. */
char *path_self(void);

/* The folder that holds the built-in problems/ and reference/. */
char *path_shipped_data(void);

/* The program `name` on PATH, or NULL. */
char *path_find_program(const char *name);

/* All before the last component: "." for a bare name. */
char *path_parent(const char *path);

/* The last component without its last extension. */
char *path_stem(const char *path);

/* The last component, as a pointer into `path` (not to be freed). */
const char *path_name(const char *path);
