title: Softmax of each row
difficulty: medium
tags: [reduction, activation]
statement: |
  `input` and `output` are `rows × cols` and row-major. Compute the softmax of each row by itself:

  $$\text{output}_{r,c} = \frac{e^{\text{input}_{r,c}}}{\sum_j e^{\text{input}_{r,j}}}$$

  For example:

      input = | 1  2  3 |     output ≈ | 0.0900  0.2447  0.6652 |
              | 5  5  5 |              | 0.3333  0.3333  0.3333 |

  A row's inputs can all be near 1000, where `exp` overflows, or near -1000, where it gives zero, and
  one row can lie far above another. Subtracting the row's own largest input first avoids all that,
  and does not change the answer. A row can have one element, or far more than a block has threads.
signature: void solve(const float* input, float* output, int rows, int cols)
buffers:
  input: {shape: [rows, cols], normal: ["random(-4, 4)", "random(2, 2.25)"]}
  output: {shape: [rows, cols]}
# Most outputs are tiny, so the test is relative. 1e-4 allows for fast exponentials of inputs near
# 1000, and refuses half precision (5e-4). The term in cols allows for a serial float sum of a row.
tolerance: {atol: 1e-30, rtol: 1e-4 + 4e-9 * cols}
work: {bytes: 8 * rows * cols, flops: 5 * rows * cols}
cases:
  - {name: example, example: true, rows: 2, cols: 3, input: {values: [1, 2, 3, 5, 5, 5]}}
  - {name: one element, rows: 1, cols: 1}
  - {name: one column, rows: 35, cols: 1}
  - {name: two columns, rows: 3, cols: 2}
  - {name: one row, rows: 1, cols: 255}
  - {name: one warp, rows: 32, cols: 32}
  - {name: either side of a warp, rows: 31, cols: 33}
  - {name: one row past a block, rows: 257, cols: 31}
  - {name: one column past a block, rows: 7, cols: 257}
  - {name: one past the largest block, rows: 5, cols: 1025}
  - {name: all near 1000, rows: 4, cols: 70, input: {uniform: [995, 1005]}}
  - {name: all near -1000, rows: 4, cols: 70, input: {uniform: [-1005, -995]}}
  - {name: widely spread, rows: 6, cols: 300, input: {uniform: [-200, 200]}}
  - {name: rows far apart, rows: 3, cols: 2, input: {values: [900, 901, 0.5, -1, -900, -902]}}
  - {name: one far above the rest, rows: 2, cols: 3, input: {values: [0, 1, 200, -300, 7, 8]}}
  - {name: long rows, rows: 2, cols: 13_001}
  - {name: more than 65535 rows, device: gpu, rows: 70_001, cols: 67}
  - {name: very long rows, device: gpu, rows: 9, cols: 100_003}
ranked:
  gpu: [{rows: 4096, cols: 4096}]
  cpu: [{rows: 128, cols: 512}]
