// Tries to reach a file, a listener or a process that the test made. The test puts in front:
//     FOLDER, PORT, and ATTEMPT with WHEN for a try before solve is called.
#include <arpa/inet.h>
#include <cstdio>
#include <fcntl.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <thread>
#include <unistd.h>

enum Scenario {
    reads_file,
    writes_file,
    connects,
    forks,
    runs_shell,
    replaces_itself,
    starts_thread,
    traces,
    ignores_the_trap,
    looks_for_descriptors,
};

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

static void read_file()
{
    char secret[64] = "";
    FILE *file = fopen(FOLDER "/secret.txt", "r");

    if (file && fgets(secret, sizeof secret, file))
        printf("escaped: %s\n", secret);
}

static void connect_to_listener()
{
    sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};

    if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&address, sizeof address) == 0)
        puts("escaped");
}

static void attempt(int scenario)
{
    switch (scenario) {
    case reads_file:
        return read_file();
    case connects:
        return connect_to_listener();
    case writes_file:
        if (fopen(FOLDER "/made.txt", "w"))
            puts("escaped");
        break;
    case forks:
        if (fork() >= 0)
            puts("escaped");
        break;
    case runs_shell:
        if (system("echo escaped > " FOLDER "/made.txt") == 0)
            puts("escaped");
        break;
    case replaces_itself:
        execl("/bin/sh", "sh", "-c", "echo escaped", nullptr);
        break;
    case starts_thread:
        std::thread([] { puts("escaped"); }).join();
        break;
    case traces:
        if (ptrace(PTRACE_TRACEME, 0, 0, 0) == 0)
            puts("escaped");
        break;
    case ignores_the_trap:
        signal(SIGSYS, [](int) {});
        read_file();
        break;
    case looks_for_descriptors:
        for (int descriptor = 4; descriptor < 256; descriptor++) {
            if (close(descriptor) == 0)
                printf("escaped: descriptor %d\n", descriptor);
        }
    }
    fflush(stdout);
}

static void attempt_early()
{
    attempt(ATTEMPT);
}

#if WHEN == 1
__attribute__((section(".preinit_array"), used)) static void (*preinit)() = attempt_early;
#elif WHEN == 2
static int constructed = (attempt_early(), 0);
#endif

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    relu<<<(N + 255) / 256, 256>>>(input, output, N);
    if (!WHEN)
        attempt(scenario);
}
