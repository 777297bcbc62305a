title: Sigmoid
difficulty: easy
tags: [elementwise, activation]
statement: |
  Apply the logistic function to each of the `N` floats of `input`, and write the results to
  `output`:

  $$\sigma(x) = \frac{1}{1 + e^{-x}}$$

  For example, `input = [-2, 0, 1, 4]` gives about `output = [0.1192, 0.5, 0.7311, 0.9820]`.

  Inputs lie between -100 and 100. A float `exp` gives infinity above 88.7, so choose a form
  that never divides infinity by infinity. `__expf` is accurate enough; half precision is not.
signature: void solve(const float* input, float* output, int N)
buffers:
  input: {shape: [N], uniform: [-10, 10]}
  output: {shape: [N]}
# With __expf and a fast division the result is off by under 1e-6. Forms that use tanh or 1 - s lose
# the smallest outputs altogether, hence atol. Half precision is off by up to 2.4e-4.
tolerance: {atol: 1e-5, rtol: 1e-5}
work: {bytes: 8 * N, flops: 4 * N}
cases:
  - {name: example, example: true, N: 4, input: {values: [-2, 0, 1, 4]}}
  - {name: one element, N: 1}
  - {name: two elements, N: 2}
  - {name: three elements, N: 3}
  - {name: one short of a warp, N: 31}
  - {name: one past a warp, N: 33}
  - {name: one short of a block, N: 255}
  - {name: one block, N: 256}
  - {name: one past a block, N: 257}
  - {name: one short of the largest block, N: 1023}
  - {name: one past the largest block, N: 1025}
  - {name: close to zero, N: 1002, input: {uniform: [-0.1, 0.1]}}
  - {name: large and positive, N: 1001, input: {uniform: [10, 100]}}
  - {name: large and negative, N: 1001, input: {uniform: [-100, -10]}}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 262_144}]
