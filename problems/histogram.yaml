title: Histogram
difficulty: medium
tags: [reduction]
statement: |
  Count how often each value occurs among the `N` integers of `input`: `histogram[v]` is the number
  of elements equal to `v`, for each `v` from 0 to `num_bins - 1`.

  For example, `input = [2, 0, 2, 3, 2, 0]` with `num_bins = 4` gives `histogram = [2, 0, 3, 1]`.

  `histogram` starts as zeros, so you may add into it. Every input lies in one of the bins, and all
  may lie in the same one. `num_bins` runs from 1 to 1024: it can exceed `N`, or your block's size.
signature: void solve(const int* input, int* histogram, int N, int num_bins)
buffers:
  input: {shape: [N], uniform: [0, num_bins - 1]}
  histogram: {shape: [num_bins], constant: 0}
# Counts must be equal, so they cannot be guessed or estimated from a sample.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 4 * (N + num_bins)}
cases:
  - {name: example, example: true, N: 6, num_bins: 4, input: {values: [2, 0, 2, 3, 2, 0]}}
  - {name: one element, N: 1, num_bins: 1}
  - {name: two elements, N: 2, num_bins: 3}
  - {name: more bins than elements, N: 3, num_bins: 1000}
  - {name: one short of a warp, N: 31, num_bins: 2}
  - {name: one past a warp, N: 33, num_bins: 33}
  - {name: one short of a block, N: 255, num_bins: 10}
  - {name: one block, N: 256, num_bins: 256}
  - {name: one past the largest block, N: 1025, num_bins: 255}
  - {name: one more bin than a block, N: 5002, num_bins: 257}
  - {name: the most bins, N: 10_001, num_bins: 1024}
  - {name: most bins empty, N: 3001, num_bins: 600, input: {uniform: [510, 514]}}
  - {name: over 65535 in the last bin, N: 70_003, num_bins: 7, input: {constant: 6}}
  - {name: more than 65535 blocks, device: gpu, N: 17_000_001, num_bins: 1023}
ranked:
  gpu: [{N: 50_000_000, num_bins: 256}]
  cpu: [{N: 262_144, num_bins: 256}]
