// Thrust, against the host's algorithms.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

static void check_all()
{
    Array<int> values(MANY);
    std::vector<int> negated = fill(values);
    int *first = values.device, *end = first + MANY;

    for (int &value : negated)
        value = -value;
    thrust::transform(thrust::device, first, end, first, thrust::negate<int>());
    expect("thrust", -1, thrust::reduce(thrust::device, first, end),
           std::accumulate(negated.begin(), negated.end(), 0));

    thrust::sort(thrust::device, first, end, Ascending());
    thrust::inclusive_scan(thrust::device, first, end, first);
    expect_sorted_sums("thrust", values, negated);
}
