#include "base/child.h"

#include "base/file.h"
#include "base/message.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHILD_SOCKET 3

bool child_start(void (*body)(int socket, const void *context), const void *context,
                 struct child *out, struct error *err)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(err, "cannot make a socket pair");

    AUTO_CLOSE int far_end = ends[1];
    pid_t parent = getpid();
    pid_t process = fork();
    if (process < 0) {
        descriptor_close(&ends[0]);
        return fail_errno(err, "cannot fork");
    }

    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(far_end, CHILD_SOCKET);
        closefrom(CHILD_SOCKET + 1);
        if (getppid() == parent)
            body(CHILD_SOCKET, context);
        _exit(EXIT_SUCCESS);
    }

    *out = (struct child){process, ends[0]};
    return true;
}

bool child_receive(const struct child *child, double seconds, void *record, size_t size,
                   int *descriptor)
{
    return descriptor_is_ready(child->socket, (int)(seconds * 1000)) &&
           message_receive_record(child->socket, record, size, descriptor);
}

void child_stop(struct child *child)
{
    kill(child->process, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->process, NULL, 0));
    descriptor_close(&child->socket);
}
