title: Leaky ReLU
difficulty: easy
tags: [elementwise, activation]
statement: |
  Apply the leaky rectifier to a vector of `N` floats: `output[i]` is `input[i]` where that is
  positive, and `0.01 * input[i]` elsewhere.

  For example, `input = [-200, -1, 0, 0.5, 3]` gives `output = [-2, -0.01, 0, 0.5, 3]`.

  `N` can be as small as 1, and need not be a multiple of your block's size.
signature: void solve(const float* input, float* output, int N)
buffers:
  input: {shape: [N], uniform: [-100, 100]}
  output: {shape: [N]}
# One product is off by 1e-7 at most. Branchless forms such as 0.505 x + 0.495 |x| cancel, and are
# off by up to 6e-6. Half precision (5e-4) is refused.
tolerance: {atol: 0, rtol: 1e-5}
work: {bytes: 8 * N, flops: N}
cases:
  - {name: example, example: true, N: 5, input: {values: [-200, -1, 0, 0.5, 3]}}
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
  - {name: all negative, N: 5002, input: {uniform: [-1000, -1e-3]}}
  - {name: close to zero, N: 5003, input: {uniform: [-1e-6, 1e-6]}}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 262_144}]
