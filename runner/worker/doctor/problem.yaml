title: Doubling
statement: What `judge doctor` grades, to see that the whole path works.
signature: void solve(const float* input, float* output, int N)
buffers:
  input: {shape: [N], uniform: [-1, 1]}
  output: {shape: [N]}
tolerance: {atol: 0, rtol: 0}
cases: [{N: 100}]
ranked: {gpu: [{N: 1000}], cpu: [{N: 1000}]}
