title: Matrix copy
difficulty: easy
tags: [elementwise]
statement: |
  Copy the `N × N` matrix of floats `A` to `B`. Both are row-major, and they do not overlap.

  For example, with `N = 2`, `A = [1, -2, 0.5, 4]` gives `B = [1, -2, 0.5, 4]`.

  There is nothing to compute, so this measures how fast you can move memory. `N` is the length of
  a side, not the number of elements. It runs from 1 to 4096, and can be odd.
signature: void solve(const float* A, float* B, int N)
buffers:
  A: {shape: [N, N], uniform: [-1000, 1000]}
  B: {shape: [N, N]}
# Nothing is rounded, so nothing may differ.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 8 * N * N}
cases:
  - {name: example, example: true, N: 2, A: {values: [1, -2, 0.5, 4]}}
  - {name: one element, N: 1}
  - {name: three by three, N: 3}
  - {name: one short of a tile, N: 15}
  - {name: one past a tile, N: 17}
  - {name: one larger tile, N: 32}
  - {name: one past a larger tile, N: 33}
  - {name: even but not a multiple of four, N: 70}
  - {name: all zeros, N: 45, A: {constant: 0}}
  - {name: rows longer than a block, N: 259}
  - {name: rows longer than the largest block, device: gpu, N: 1025}
  - {name: large and ragged, device: gpu, N: 4095}
ranked:
  gpu: [{N: 4096}]
  cpu: [{N: 512}]
