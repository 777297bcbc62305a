// The test puts this in front of each file of checks, which defines check_all().
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

static int difference_count;
static uint64_t random_state;

static uint32_t random_word()
{
    random_state = random_state * 6364136223846793005ULL + 1442695040888963407ULL;
    return random_state >> 32;
}

static double random_between(double low, double high)
{
    return low + (high - low) * (random_word() / 4294967296.0);
}

// An array on both sides. It is copied to the device when it is passed to a kernel.
template <typename T> struct Array : std::vector<T> {
    T *device;

    explicit Array(size_t count) : std::vector<T>(count)
    {
        cudaMalloc(&device, count * sizeof(T));
    }

    ~Array()
    {
        cudaFree(device);
    }

    T *send()
    {
        cudaMemcpy(device, this->data(), this->size() * sizeof(T), cudaMemcpyHostToDevice);
        return device;
    }

    void fetch()
    {
        cudaMemcpy(this->data(), device, this->size() * sizeof(T), cudaMemcpyDeviceToHost);
    }
};

static void expect(const char *what, int index, double actual, double expected, double slack = 0)
{
    if (actual == expected || fabs(actual - expected) <= slack)
        return;
    if (difference_count++ < 20)
        printf("%s[%d] is %.17g, not %.17g\n", what, index, actual, expected);
}

static void check_all();

extern "C" void solve(int *differences, int seed)
{
    difference_count = 0;
    random_state = seed;
    check_all();
    cudaMemcpy(differences, &difference_count, sizeof(int), cudaMemcpyHostToDevice);
}
