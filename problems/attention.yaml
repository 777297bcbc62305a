title: Attention
difficulty: hard
tags: [linear-algebra, reduction]
statement: |
  Compute scaled dot-product attention:

  $$\text{output} = \operatorname{softmax}\!\left(\frac{Q K^\top}{\sqrt{d}}\right) V$$

  `Q` and `output` are `M × d`; `K` and `V` are `N × d`. All are row-major. The softmax is taken
  along each row of the `M × N` scores, so each row of `output` is a weighted mean of the rows of
  `V`. There is no mask.

  For example, with `M = 1`, `N = 2` and `d = 4`:

      Q = | 1  0  2  0 |     K = | 2  5  1  0 |     V = | 1  0  2  4 |
                                 | 0  1  1  3 |         | 0  1  2  0 |

  The scores are `[4, 2] / 2`, their softmax is about `[0.7311, 0.2689]`, and `output` is about
  `[0.7311, 0.2689, 2, 2.9242]`.

  `d` is from 1 to 128. A row's scores can all be above 100, where `exp` overflows, or below -100,
  where it gives zero: subtract the row's largest score first. Work in single precision: half and
  TF32 are not accurate enough.
signature: void solve(const float* Q, const float* K, const float* V, float* output, int M, int N, int d)
buffers:
  Q: {shape: [M, d], uniform: [-2, 2]}
  K: {shape: [N, d], uniform: [-2, 2]}
  V: {shape: [N, d], uniform: ["random(-1, -0.5)", "random(0.5, 1)"]}
  output: {shape: [M, d]}
# Outputs are means of values in [-1, 1], so the test is mostly absolute. Float scores near 128 move
# them by up to about 1e-5, and all else by less. Half precision moves them by 2e-4 or more.
tolerance: {atol: 4e-5, rtol: 1e-5}
work: {bytes: 8 * (M + N) * d, flops: 4 * M * N * d}
cases:
  - name: example
    example: true
    M: 1
    N: 2
    d: 4
    Q: {values: [1, 0, 2, 0]}
    K: {values: [2, 5, 1, 0, 0, 1, 1, 3]}
    V: {values: [1, 0, 2, 4, 0, 1, 2, 0]}
  - {name: one element, M: 1, N: 1, d: 1}
  - {name: three sizes, M: 2, N: 3, d: 1}
  - {name: one key, M: 35, N: 1, d: 3}
  - {name: one query, M: 1, N: 70, d: 2}
  - {name: one tile, M: 32, N: 32, d: 32}
  - {name: either side of a tile, M: 31, N: 33, d: 17}
  - {name: more queries than keys, M: 129, N: 15, d: 8}
  - {name: the widest rows, M: 5, N: 19, d: 128}
  - {name: wide and ragged rows, M: 7, N: 65, d: 99}
  - {name: more keys than a block, M: 3, N: 1025, d: 16}
  - {name: scores near 128, M: 9, N: 40, d: 4, Q: {uniform: [7, 9]}, K: {uniform: [7, 9]}}
  - {name: scores near -128, M: 9, N: 40, d: 4, Q: {uniform: [-9, -7]}, K: {uniform: [7.5, 8.5]}}
  - {name: large and ragged, device: gpu, M: 1001, N: 3001, d: 72}
ranked:
  gpu: [{M: 2048, N: 4096, d: 128}]
  cpu: [{M: 64, N: 128, d: 64}]
