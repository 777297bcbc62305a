title: Multi-head attention
difficulty: hard
tags: [linear-algebra, reduction]
statement: |
  `Q`, `K`, `V` and `output` are all `N × d_model` and row-major. Split their columns into `h` heads
  of $d_k$ = `d_model / h` columns each, so that head $i$ has columns $i \, d_k$ to
  $(i + 1) \, d_k - 1$. Compute attention in each head by itself:

  $$\text{output}_i = \operatorname{softmax}\!\left(\frac{Q_i K_i^\top}{\sqrt{d_k}}\right) V_i$$

  The softmax is taken along each row of the head's `N × N` scores. There is no mask, and there are
  no projection matrices.

  For example, with `N = 2`, `d_model = 2` and `h = 2`, each column is a head:

      Q = | 1  0 |     K = | 2  1 |     V = | 1  4 |     output ≈ | 0.7311  3      |
          | 0  2 |         | 1  0 |         | 0  2 |              | 0.5     3.7616 |

  In the first head, the first row's scores are `[2, 1]`, and their softmax is about
  `[0.7311, 0.2689]`.

  `h` divides `d_model`, which is at most 1024, and $d_k$ is from 1 to 128. A row's scores can all be
  above 100, where `exp` overflows, or below -100, where it gives zero: subtract the row's largest
  score first. Work in single precision: half and TF32 are not accurate enough.
signature: void solve(const float* Q, const float* K, const float* V, float* output, int N, int d_model, int h)
requires: [d_model % h == 0, d_model / h <= 128]
buffers:
  Q: {shape: [N, d_model], uniform: [-2, 2]}
  K: {shape: [N, d_model], uniform: [-2, 2]}
  V: {shape: [N, d_model], uniform: ["random(-1, -0.5)", "random(0.5, 1)"]}
  output: {shape: [N, d_model]}
# Outputs are means of values in [-1, 1], so the test is mostly absolute. Float scores near 128 move
# them by up to about 1e-5, and all else by less. Half precision moves them by 2e-4 or more.
tolerance: {atol: 4e-5, rtol: 1e-5}
work: {bytes: 16 * N * d_model, flops: 4 * N * N * d_model}
cases:
  - name: example
    example: true
    N: 2
    d_model: 2
    h: 2
    Q: {values: [1, 0, 0, 2]}
    K: {values: [2, 1, 1, 0]}
    V: {values: [1, 4, 0, 2]}
  - {name: one row, N: 1, d_model: 2, h: 1}
  - {name: three of everything, N: 3, d_model: 9, h: 3}
  - {name: one head, N: 17, d_model: 24, h: 1}
  - {name: a head for each column, N: 5, d_model: 33, h: 33}
  - {name: one tile, N: 32, d_model: 64, h: 2}
  - {name: one past a tile, N: 33, d_model: 51, h: 3}
  - {name: one short of a tile, N: 31, d_model: 32, h: 4}
  - {name: the widest heads, N: 6, d_model: 256, h: 2}
  - {name: wide and ragged heads, N: 7, d_model: 150, h: 2}
  - {name: several tiles, N: 131, d_model: 8, h: 2}
  - {name: several tiles of wide heads, N: 37, d_model: 80, h: 2}
  - {name: scores near 128, N: 19, d_model: 8, h: 2, Q: {uniform: [7, 9]}, K: {uniform: [7, 9]}}
  - name: scores near -128
    N: 19
    d_model: 8
    h: 2
    Q: {uniform: [-9, -7]}
    K: {uniform: [7.5, 8.5]}
  - {name: large and ragged, device: gpu, N: 1501, d_model: 200, h: 5}
ranked:
  gpu: [{N: 1024, d_model: 1024, h: 16}]
  cpu: [{N: 64, d_model: 128, h: 4}]
