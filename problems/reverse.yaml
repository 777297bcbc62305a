title: Reverse an array
difficulty: easy
tags: [elementwise]
statement: |
  Reverse the `N` floats of `data` in place, so that `data[i]` ends up holding what
  `data[N - 1 - i]` held at the start.

  For example, `data = [1, 2, 3, 4, 5]` becomes `[5, 4, 3, 2, 1]`.

  `N` can be odd or even, and as small as 1. Blocks run in any order, so no thread should read an
  element that another writes.
signature: void solve(float* data, int N)
buffers:
  data: {shape: [N], uniform: [-1000, 1000]}
# Nothing is rounded, so nothing may differ.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 8 * N}
cases:
  - {name: example, example: true, N: 5, data: {values: [1, 2, 3, 4, 5]}}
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
  - {name: one pair past a block of pairs, N: 514}
  - {name: an odd multiple of four, N: 2052}
  - {name: many blocks, N: 70_003}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001}
ranked:
  gpu: [{N: 25_000_000}]
  cpu: [{N: 524_288}]
