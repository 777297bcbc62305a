title: ReLU
difficulty: easy
tags: [elementwise, activation]
statement: |
  Apply the rectified linear unit to a vector of `N` floats: `output[i] = max(0, input[i])`.

  For example, `input = [-2, -0.5, 0, 1.5, 3]` gives `output = [0, 0, 0, 1.5, 3]`.

  Write every element of `output`, the zeros too. `N` can be as small as 1, and need not be a
  multiple of your block's size.
signature: void solve(const float* input, float* output, int N)
buffers:
  input: {shape: [N], uniform: [-100, 100]}
  output: {shape: [N]}
# Nothing is rounded, so nothing may differ.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 8 * N, flops: N}
cases:
  - {name: example, example: true, N: 5, input: {values: [-2, -0.5, 0, 1.5, 3]}}
  - {name: one element, N: 1, input: {uniform: [1, 100]}}
  - {name: two elements, N: 2}
  - {name: three elements, N: 3}
  - {name: one short of a warp, N: 31}
  - {name: one warp, N: 32}
  - {name: one past a warp, N: 33}
  - {name: one short of a block, N: 255}
  - {name: one block, N: 256}
  - {name: one past a block, N: 257}
  - {name: one short of the largest block, N: 1023}
  - {name: one past the largest block, N: 1025}
  - {name: all negative, N: 5003, input: {uniform: [-100, -1e-3]}}
  - {name: all positive and small, N: 5003, input: {uniform: [1e-12, 1e-6]}}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 1_048_576}]
