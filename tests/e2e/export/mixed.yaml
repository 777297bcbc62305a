title: Every kind of parameter
statement: |
  With `v = x * lambda + bias`: `pairs` gets every second `v` of each row, `total` their sum, and
  each of `counts` grows by `step`.
signature: >
  void solve(const half* x, float lambda, double* total, int rows, int8_t step, half bias,
  int64_t* counts, float* pairs, size_t cols)
reference: mixed.cu
buffers:
  x: {shape: [rows, cols], uniform: [-1, 1]}
  total: {shape: [1], constant: 0}
  counts: {shape: [rows], uniform: [0, 9]}
  pairs: {shape: [rows, (cols + 1) / 2]}
tolerance: {atol: 1e-5, rtol: 1e-5}
cases:
  - {rows: 2, cols: 3, lambda: 2, step: -3, bias: 0.5}
ranked:
  cpu: [{rows: 8, cols: 8, lambda: 2, step: -3, bias: 0.5}]
