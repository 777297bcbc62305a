#include "server/store/openings.h"

#include "base/clock.h"
#include "base/list.h"
#include "base/memory.h"

#include <pthread.h>
#include <time.h>

/* For a change that another process makes to the database. */
#define CACHE_SECONDS 1

/* When the first and the last of a problem's assignments open, in Unix seconds. */
struct opening {
    const char *problem;
    int64_t first;
    int64_t last;
};

static const struct row_field opening_fields[] = {
    FIELD(struct opening, problem),
    FIELD(struct opening, first),
    FIELD(struct opening, last),
    {0},
};

/* Every request needs the unopened problems, and a query would cost more than many a whole answer.
 * A process serves one store. */
static struct {
    pthread_mutex_t lock;
    struct opening *unopened;
    size_t count;
    double expiry;
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* In order of how many may see it. */
enum audience {
    AUDIENCE_STAFF,
    AUDIENCE_SOME_COURSES,
    AUDIENCE_EVERYONE,
};

void openings_forget(void)
{
    pthread_mutex_lock(&cache.lock);
    cache.expiry = 0;
    pthread_mutex_unlock(&cache.lock);
}

/* This and the next need the lock. */
static bool refresh(struct store *store, struct error *err)
{
    struct opening *stale = cache.unopened;

    if (clock_seconds() < cache.expiry)
        return true;
    if (!store_query(
            store,
            "SELECT problem, unixepoch(min(opens_at)) AS first, unixepoch(max(opens_at)) AS last"
            " FROM assignment_problems JOIN assignments ON id = assignment_id"
            " GROUP BY problem HAVING max(opens_at) > " SQL_NOW,
            NULL, into_rows(opening_fields, &cache.unopened, &cache.count), err))
        return false;

    free(stale);
    cache.expiry = clock_seconds() + CACHE_SECONDS;
    return true;
}

static enum audience audience_of(const struct problem *problem)
{
    for (size_t i = 0; i < cache.count; i++) {
        const struct opening *opening = &cache.unopened[i];

        if (string_equal(opening->problem, problem_id(problem)) && opening->last > time(NULL))
            return opening->first > time(NULL) ? AUDIENCE_STAFF : AUDIENCE_SOME_COURSES;
    }
    return problem_is_draft(problem) ? AUDIENCE_SOME_COURSES : AUDIENCE_EVERYONE;
}

bool openings_show_everyone(struct store *store, const struct problem *problem)
{
    struct error ignored;

    pthread_mutex_lock(&cache.lock);
    bool shown = refresh(store, &ignored) && audience_of(problem) == AUDIENCE_EVERYONE;
    pthread_mutex_unlock(&cache.lock);
    return shown;
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (string_equal(names[i], name))
            return true;
    }
    return false;
}

bool openings_narrow(struct store *store, const struct user *user, const struct library *library,
                     struct library **out, struct error *err)
{
    AUTO_FREE const char **restricted = NULL;
    AUTO_FREE const char **open = NULL;
    size_t restricted_count = 0;
    size_t open_count = 0;
    bool course_decides = false;

    *out = NULL;
    if (user->role >= ROLE_INSTRUCTOR)
        return true;

    pthread_mutex_lock(&cache.lock);
    bool known = refresh(store, err);
    for (size_t i = 0; i < library_count(library); i++) {
        enum audience audience = audience_of(library_at(library, i));

        if (audience != AUDIENCE_EVERYONE) {
            *APPEND(restricted, restricted_count) = problem_id(library_at(library, i));
        }
        course_decides |= audience == AUDIENCE_SOME_COURSES;
    }
    pthread_mutex_unlock(&cache.lock);

    if (!known || (course_decides && user->id &&
                   !store_query(store,
                                "SELECT problem AS name FROM enrolments"
                                " CROSS JOIN assignments USING (course_id)"
                                " CROSS JOIN assignment_problems ON assignment_id = assignments.id"
                                " WHERE user_id = ?1 AND opens_at <= " SQL_NOW,
                                VALUES(INTEGER(user->id)), into_names(&open, &open_count), err)))
        return false;

    for (size_t i = 0; i < restricted_count; i++) {
        if (is_among(restricted[i], open, open_count))
            continue;
        if (!*out)
            *out = library_view(library);
        library_drop(*out, restricted[i]);
    }
    return true;
}
