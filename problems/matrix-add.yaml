title: Matrix addition
difficulty: easy
tags: [elementwise]
statement: |
  Add two `N × N` matrices of floats: `C = A + B`. All three are row-major, so the element in row
  `r` and column `c` is at index `r * N + c`.

  For example, with `N = 2`:

      | 1  2 |     |  10  -20 |     |  11  -18 |
      | 3  4 |  +  | 0.5    0 |  =  | 3.5    4 |

  `N` is the length of a side, not the number of elements. It runs from 1 to 4096, and can be odd.
signature: void solve(const float* A, const float* B, float* C, int N)
buffers:
  A: {shape: [N, N], uniform: [-1000, 1000]}
  B: {shape: [N, N], uniform: [-1000, 1000]}
  C: {shape: [N, N]}
# One float addition is correctly rounded; this allows any other route to within two units.
tolerance: {atol: 0, rtol: 2.4e-7}
work: {bytes: 12 * N * N, flops: N * N}
cases:
  - {name: example, example: true, N: 2, A: {values: [1, 2, 3, 4]}, B: {values: [10, -20, 0.5, 0]}}
  - {name: one element, N: 1}
  - {name: three by three, N: 3}
  - {name: one short of a tile, N: 15}
  - {name: one past a tile, N: 17}
  - {name: one larger tile, N: 32}
  - {name: one past a larger tile, N: 33}
  - {name: even but not a multiple of four, N: 70}
  - {name: all negative, N: 45, A: {uniform: [-1, 0]}, B: {uniform: [-1e6, 0]}}
  - {name: rows longer than a block, N: 259}
  - {name: rows longer than the largest block, device: gpu, N: 1025}
  - {name: large and ragged, device: gpu, N: 4095}
ranked:
  gpu: [{N: 4096}]
  cpu: [{N: 512}]
