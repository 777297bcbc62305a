title: Sort
difficulty: hard
tags: [sorting]
statement: |
  Sort the `N` floats of `data` in place, in ascending order.

  For example, `data = [3, -1, 2.5, -4, 3, 0]` becomes `[-4, -1, 0, 2.5, 3, 3]`.

  Values can be negative, repeated, huge or tiny, but none is infinite or NaN. `N` runs from 1 to
  2,000,000, and need not be a power of two. Use any algorithm, and `cudaMalloc` for scratch space.
signature: void solve(float* data, int N)
buffers:
  data: {shape: [N], normal: ["random(-100, 100)", "random(100, 1000)"]}
# Nothing is rounded, so nothing may differ.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 8 * N}
cases:
  - {name: example, example: true, N: 6, data: {values: [3, -1, 2.5, -4, 3, 0]}}
  - {name: one element, N: 1}
  - {name: two elements, N: 2, data: {values: [0.7, -0.1]}}
  - {name: three elements, N: 3}
  - {name: one short of a warp, N: 31}
  - {name: one past a warp, N: 33}
  - {name: one short of a block, N: 255}
  - {name: one block, N: 256}
  - {name: one past a block, N: 257}
  - {name: one short of the largest block, N: 1023}
  - {name: one past the largest block, N: 1025}
  - {name: all negative, N: 700, data: {uniform: [-1000, -1]}}
  - {name: all equal, N: 300, data: {constant: -2.5}}
  # Floats are whole numbers here, so these are 21 values that differ in their last bits.
  - {name: many duplicates, N: 1500, data: {uniform: [10_000_000, 10_000_020]}}
  - {name: huge values, N: 600, data: {uniform: [-1e38, 1e38]}}
  - {name: tiny values, N: 600, data: {uniform: [-1e-20, 1e-20]}}
  - {name: already sorted, N: 1500, generator: ascending}
  - {name: sorted backwards, N: 1501, generator: descending}
  - {name: several blocks, N: 4099}
  - {name: many blocks, device: gpu, N: 1_100_001}
ranked:
  gpu: [{N: 2_000_000}]
  cpu: [{N: 10_000}]
