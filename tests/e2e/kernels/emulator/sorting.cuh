// What the checks of CUB and Thrust share. In one file, they take too long to compile.
#include <algorithm>
#include <numeric>

// Enough for several tiles, so that each looks back at those before it.
constexpr int MANY = 20001;

// Not thrust::less, which would make the sort a radix sort.
struct Ascending {
    __device__ bool operator()(int left, int right) const
    {
        return left < right;
    }
};

static std::vector<int> fill(Array<int> &values)
{
    for (int &value : values)
        value = (int)(random_word() % 2001) - 1000;
    values.send();
    return values;
}

static void expect_sorted_sums(const char *name, Array<int> &values, std::vector<int> expected)
{
    std::sort(expected.begin(), expected.end());
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    values.fetch();
    for (size_t i = 0; i < values.size(); i++)
        expect(name, i, values[i], expected[i]);
}
