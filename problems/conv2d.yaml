title: 2D convolution
difficulty: medium
tags: [convolution]
statement: |
  Slide `kernel` over `input`, and at each place where it fits entirely, add up the products:

  $$\text{output}[r][c] = \sum_{i} \sum_{j} \text{input}[r+i][c+j] \cdot \text{kernel}[i][j]$$

  `input` is `input_rows × input_cols` and `kernel` is `kernel_rows × kernel_cols`. The kernel is not
  flipped and there is no padding, so `output` has `input_rows - kernel_rows + 1` rows and
  `input_cols - kernel_cols + 1` columns. All three are row-major.

  For example:

      input            kernel       output
      | 1  2  0  3 |   | 1   2 |    | 4   0  6 |
      | 4  1  2  0 |   | 0  -1 |    | 3   4  0 |
      | 0  3  1  2 |

  Each side of the kernel is from 1 to 31, odd or even, and is never longer than that side of the
  input. Neither need be square. `output` does not start as zeros.
signature: void solve(const float* input, const float* kernel, float* output, int input_rows, int input_cols, int kernel_rows, int kernel_cols)
requires: [kernel_rows <= input_rows, kernel_cols <= input_cols]
buffers:
  input: {shape: [input_rows, input_cols], uniform: [-1, 1]}
  kernel: {shape: [kernel_rows, kernel_cols], uniform: [-1, 1]}
  output: {shape: [input_rows - kernel_rows + 1, input_cols - kernel_cols + 1]}
# A serial float sum of n products in [-1, 1] is off by up to about 1.2e-7 * n. Inputs rounded to
# half are off by about 4e-4 * sqrt(n), which is over ten times the tolerance at every size here.
tolerance: {atol: 1e-6 + 4e-7 * kernel_rows * kernel_cols, rtol: 1e-5}
work:
  bytes: 4 * (input_rows * input_cols + kernel_rows * kernel_cols
    + (input_rows - kernel_rows + 1) * (input_cols - kernel_cols + 1))
  flops: 2 * kernel_rows * kernel_cols
    * (input_rows - kernel_rows + 1) * (input_cols - kernel_cols + 1)
cases:
  - name: example
    example: true
    input_rows: 3
    input_cols: 4
    kernel_rows: 2
    kernel_cols: 2
    input: {values: [1, 2, 0, 3, 4, 1, 2, 0, 0, 3, 1, 2]}
    kernel: {values: [1, 2, 0, -1]}
  - {name: one element, input_rows: 1, input_cols: 1, kernel_rows: 1, kernel_cols: 1}
  - {name: two by three, input_rows: 2, input_cols: 3, kernel_rows: 1, kernel_cols: 2}
  - {name: one output, input_rows: 7, input_cols: 5, kernel_rows: 7, kernel_cols: 5}
  - {name: a kernel of one, input_rows: 17, input_cols: 33, kernel_rows: 1, kernel_cols: 1}
  - {name: one row, input_rows: 1, input_cols: 1031, kernel_rows: 1, kernel_cols: 7}
  - {name: one column, input_rows: 1031, input_cols: 1, kernel_rows: 6, kernel_cols: 1}
  - {name: one tile, input_rows: 34, input_cols: 34, kernel_rows: 3, kernel_cols: 3}
  - {name: either side of a tile, input_rows: 34, input_cols: 39, kernel_rows: 4, kernel_cols: 7}
  - {name: a tall kernel, input_rows: 63, input_cols: 20, kernel_rows: 31, kernel_cols: 2}
  - {name: the largest kernel, input_rows: 47, input_cols: 65, kernel_rows: 31, kernel_cols: 31}
  - {name: many tiles, input_rows: 131, input_cols: 69, kernel_rows: 5, kernel_cols: 3}
  - name: large and ragged
    device: gpu
    input_rows: 2001
    input_cols: 3067
    kernel_rows: 9
    kernel_cols: 31
ranked:
  gpu: [{input_rows: 3072, input_cols: 3072, kernel_rows: 15, kernel_cols: 15}]
  cpu: [{input_rows: 192, input_cols: 192, kernel_rows: 7, kernel_cols: 7}]
