#include "sandbox/reaper.h"

#include "base/child.h"
#include "base/memory.h"
#include "base/message.h"
#include "sandbox/cgroup.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#define PAUSE_MICROSECONDS 10000

/* The dead stay in their group until someone reaps them, which a container's init may never do. */
#define MOST_PAUSES 50

/* They leave their cgroup unreaped, but only once they have given their memory back. */
#define MOST_CGROUP_PAUSES 1000

struct will {
    pid_t owner;
    void (*tidy)(void);
};

static struct child reaper = {.socket = -1};

/* Each record is a group to watch, or the negative of one to forget. */
static void attend(int socket, const void *context)
{
    const struct will *will = context;
    AUTO_FREE pid_t *groups = NULL;
    size_t count = 0;
    pid_t group = 0;

    /* Out of reach of what ends the owner's group, and in the way of no pipe's end. */
    prctl(PR_SET_PDEATHSIG, 0);
    setsid();
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        close(descriptor);
    message_send_record(socket, &group, sizeof group, -1);

    while (message_receive_record(socket, &group, sizeof group, NULL)) {
        for (size_t i = 0; i < count; i++) {
            if (groups[i] == -group)
                groups[i] = groups[--count];
        }
        if (group > 0) {
            groups = xrealloc(groups, count + 1, sizeof *groups);
            groups[count++] = group;
        }
    }

    /* The owner's locks are dropped before it has gone. */
    for (int pauses = 0; pauses < MOST_PAUSES && (count > 0 || getppid() == will->owner);
         pauses++) {
        while (count > 0 && kill(-groups[count - 1], SIGKILL) != 0)
            count--;
        for (size_t i = 0; i < count; i++)
            kill(-groups[i], SIGKILL);
        usleep(PAUSE_MICROSECONDS);
    }

    for (int pauses = 0; !cgroup_remove_left_by(will->owner) && pauses < MOST_CGROUP_PAUSES;
         pauses++)
        usleep(PAUSE_MICROSECONDS);
    will->tidy();
}

bool reaper_start(void (*tidy)(void), struct error *err)
{
    pid_t ready;

    return child_start(attend, &(struct will){getpid(), tidy}, &reaper, err) &&
           (message_receive_record(reaper.socket, &ready, sizeof ready, NULL) ||
            fail_system(err, "cannot start a process to watch the sandboxes"));
}

void reaper_stop(void)
{
    if (reaper.socket >= 0)
        child_stop(&reaper);
}

void reaper_watch(pid_t group)
{
    if (reaper.socket >= 0)
        message_send_record(reaper.socket, &group, sizeof group, -1);
}

void reaper_forget(pid_t group)
{
    reaper_watch(-group);
}
