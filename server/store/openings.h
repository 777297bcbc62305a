/* Which problems are kept from whom. A draft, or a problem in an assignment that has not opened, is
 * for the staff alone, and for the students of a course in which it is open. */
#pragma once

#include "runner/problem/library.h"
#include "server/store/accounts.h"

/* Gives a view of the library with only what the user may see; or NULL if they may see it all. */
bool openings_narrow(struct store *store, const struct user *user, const struct library *library,
                     struct library **out, struct error *err);

/* Whether no one is kept from the problem. False if that cannot be found out. */
bool openings_show_everyone(struct store *store, const struct problem *problem);

/* To be called once an assignment has been created, changed or deleted. */
void openings_forget(void);
