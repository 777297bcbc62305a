// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(float *data, int N)
{
    Doubles values = fetch(data, N);

    std::reverse(values.begin(), values.end());
    deliver(data, values);
}
