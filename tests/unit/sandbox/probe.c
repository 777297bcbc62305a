/* Tries one thing from inside a sandbox. Exits with 0 if it worked and 1 if it was refused. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static bool write_mebibytes(const char *path, int count)
{
    static const char block[1 << 20];
    int file = open(path, O_WRONLY | O_CREAT, 0600);

    signal(SIGXFSZ, SIG_IGN);
    while (count > 0 && write(file, block, sizeof block) == sizeof block)
        count--;
    return count == 0;
}

static bool fork_children(int count)
{
    for (int i = 0; i < count; i++) {
        pid_t child = fork();

        if (child < 0)
            return false;
        if (child == 0)
            _exit(pause());
    }
    return true;
}

static bool take_mebibytes(size_t count)
{
    char *memory =
        mmap(NULL, count << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    return memory != MAP_FAILED && memset(memory, 1, count << 20);
}

static bool attempt(const char *action, const char *subject)
{
    int number = (int)strtol(subject, NULL, 10);

    if (strcmp(action, "read") == 0)
        return open(subject, O_RDONLY) >= 0;
    if (strcmp(action, "write") == 0)
        return write_mebibytes(subject, 1);
    if (strcmp(action, "fill") == 0)
        return write_mebibytes("large", number);
    if (strcmp(action, "take") == 0)
        return take_mebibytes((size_t)number);
    if (strcmp(action, "fork") == 0)
        return fork_children(number);
    if (strcmp(action, "socket") == 0)
        return socket(AF_INET, SOCK_STREAM, 0) >= 0;
    if (strcmp(action, "signal") == 0)
        return kill(number, 0) == 0;
    if (strcmp(action, "unshare") == 0)
        return unshare(CLONE_NEWUSER) == 0;
    if (strcmp(action, "leave-group") == 0)
        return setpgid(0, 0) == 0 || setsid() >= 0;
    if (strcmp(action, "flood") == 0) {
        while (puts("flood") >= 0)
            continue;
    }
    return pause();
}

int main(int argc, char **argv)
{
    return argc == 3 && attempt(argv[1], argv[2]) ? 0 : 1;
}
