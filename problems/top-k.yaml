title: Top k
difficulty: hard
tags: [sorting]
statement: |
  Write the `k` largest of the `N` floats of `input` to `output`, largest first. A value that
  occurs several times counts each time.

  For example, `input = [2, 7, -1, 7, 4.5, 0]` with `k = 3` gives `output = [7, 7, 4.5]`.

  `k` runs from 1 to `N`, and can exceed your block's size; at the ranked sizes it is 100. Values
  can all be negative, but none is infinite or NaN. Do not change `input`: use `cudaMalloc` for
  scratch space.
signature: void solve(const float* input, float* output, int N, int k)
requires: [k <= N]
buffers:
  # Drawn afresh for each round, so that no threshold for the largest values is known in advance.
  input: {shape: [N], normal: ["random(-1000, 1000)", "random(10, 1000)"]}
  output: {shape: [k]}
# Nothing is rounded, so nothing may differ.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 4 * (N + k)}
cases:
  - {name: example, example: true, N: 6, k: 3, input: {values: [2, 7, -1, 7, 4.5, 0]}}
  - {name: one element, N: 1, k: 1}
  - {name: two elements, N: 2, k: 1}
  - {name: three elements, N: 3, k: 3}
  - {name: one short of a warp, N: 31, k: 5}
  - {name: one past a warp, N: 33, k: 32}
  - {name: one short of a block, N: 255, k: 33}
  - {name: one block, N: 256, k: 1}
  - {name: one past a block, N: 257, k: 100}
  - {name: one short of the largest block, N: 1023, k: 64}
  - {name: one past the largest block, N: 1025, k: 7}
  - {name: every element, N: 300, k: 300, input: {uniform: [-1, 1]}}
  - {name: all negative, N: 700, k: 20, input: {uniform: [-1e6, -1]}}
  - {name: all equal, N: 300, k: 10, input: {constant: -2.5}}
  # Floats are whole numbers here, so these are 21 values that differ in their last bits.
  - {name: many duplicates, N: 1500, k: 150, input: {uniform: [10_000_000, 10_000_020]}}
  - {name: k past the largest block, N: 2050, k: 1025}
  - {name: the largest all at the end, N: 3001, k: 90, input: {uniform: [0, 1]}, generator: rising}
  - {name: several blocks, N: 5003, k: 50}
  - {name: the largest on a stride, N: 20_011, k: 70, input: {uniform: [0, 1]}, generator: strided}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001, k: 77}
ranked:
  gpu: [{N: 25_000_000, k: 100}]
  cpu: [{N: 32_768, k: 100}]
