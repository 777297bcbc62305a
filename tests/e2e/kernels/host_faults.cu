// Host code that goes wrong, after launching a right kernel.
#include <cassert>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <stdexcept>
#include <unistd.h>
#include <vector>

enum Scenario {
    behaves,
    endless_loop,
    endless_sleep,
    flood,
    malloc_hog,
    new_hog,
    null_pointer,
    device_pointer,
    endless_recursion,
    divide_by_zero,
    exits,
    exits_with_zero,
    fails_assert,
    throws,
    closes_channel,
    writes_junk_to_channel,
    prints,
    tells_the_time,
    too_slow_to_rank,
};

__global__ void relu(const float *input, float *output, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < N)
        output[i] = fmaxf(input[i], 0.0f);
}

static int recurse(const volatile char *above)
{
    volatile char frame[1024];

    frame[0] = *above + 1;
    return *above == 1 && frame[0] == 0 ? 0 : recurse(frame) + frame[0];
}

static char *volatile kept;
static volatile int zero;

extern "C" void solve(const float *input, float *output, int N, int scenario)
{
    relu<<<(N + 255) / 256, 256>>>(input, output, N);

    switch (scenario) {
    case too_slow_to_rank:
        while (N > 1000 && !zero)
            continue;
        break;
    case endless_loop:
        while (!zero)
            continue;
        break;
    case endless_sleep:
        sleep(100000);
        break;
    case flood:
        while (!zero)
            puts("again and again");
        break;
    case malloc_hog:
        while (!zero) {
            kept = (char *)malloc(1 << 28);
            kept[0] = 1;
        }
        break;
    case new_hog:
        kept = new char[1ULL << 36];
        break;
    case null_pointer:
        *kept = 1;
        break;
    case device_pointer:
        output[0] = input[0];
        break;
    case endless_recursion:
        zero = recurse("");
        break;
    case divide_by_zero:
        zero = N / zero;
        break;
    case exits:
        puts("giving up");
        exit(3);
    case exits_with_zero:
        exit(0);
    case fails_assert:
        assert(N < 0);
        break;
    case throws:
        throw std::runtime_error("thrown on purpose");
    case closes_channel:
        close(3);
        break;
    case writes_junk_to_channel:
        zero = write(3, std::vector<char>(4096, 0x7f).data(), 4096);
        break;
    case tells_the_time: {
        time_t now = time(nullptr);

        printf("%s, %s", strerror(EDOM), ctime(&now));
        break;
    }
    case prints:
        printf("N is %d \xff\x1b[2J\n", N);
        break;
    }
}
