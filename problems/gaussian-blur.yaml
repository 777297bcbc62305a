title: Gaussian blur
difficulty: medium
tags: [convolution]
statement: |
  Blur an image: put the centre of `kernel` on each pixel in turn, and add up the products.

  $$\text{output}[r][c] = \sum_{i} \sum_{j} \text{input}[r+i-a][c+j-b] \cdot \text{kernel}[i][j]$$

  Here $a$ is `kernel_rows / 2` and $b$ is `kernel_cols / 2`, rounded down. Pixels outside the image
  count as zero. `input` and `output` are both `input_rows × input_cols`, and everything is
  row-major.

  For example:

      input            kernel                  output
      | 16   0  32 |   | 1  2  1 |             | 5  8  9 |
      |  0  16   0 |   | 2  4  2 |  ÷  16      | 4  7  6 |
                       | 1  2  1 |

  Each side of the kernel is odd and at most 21, and can be longer than the image. The weights are
  not negative and add up to 1. Use them as they are given: in the tests they are neither symmetric
  nor separable.
signature: void solve(const float* input, const float* kernel, float* output, int input_rows, int input_cols, int kernel_rows, int kernel_cols)
requires: [kernel_rows % 2 == 1, kernel_cols % 2 == 1]
generator: shape_kernel
buffers:
  input: {shape: [input_rows, input_cols], uniform: [0, 255]}
  # The generator multiplies these by a bell curve, and scales them to add up to 1.
  kernel: {shape: [kernel_rows, kernel_cols], uniform: [0.5, 1.5]}
  output: {shape: [input_rows, input_cols]}
# No term is negative, so the test is relative. A serial float sum of the largest kernel's 441 terms
# is off by up to about 2e-6, and half precision by 5e-4.
tolerance: {atol: 1e-5, rtol: 1e-5}
work:
  bytes: 8 * input_rows * input_cols + 4 * kernel_rows * kernel_cols
  flops: 2 * input_rows * input_cols * kernel_rows * kernel_cols
cases:
  - name: example
    example: true
    generator: none
    input_rows: 2
    input_cols: 3
    kernel_rows: 3
    kernel_cols: 3
    input: {values: [16, 0, 32, 0, 16, 0]}
    kernel: {values: [0.0625, 0.125, 0.0625, 0.125, 0.25, 0.125, 0.0625, 0.125, 0.0625]}
  - {name: one pixel, input_rows: 1, input_cols: 1, kernel_rows: 3, kernel_cols: 3}
  - {name: smaller than the kernel, input_rows: 3, input_cols: 2, kernel_rows: 7, kernel_cols: 5}
  - {name: a kernel of one row, input_rows: 9, input_cols: 17, kernel_rows: 1, kernel_cols: 5}
  - {name: one row, input_rows: 1, input_cols: 1025, kernel_rows: 3, kernel_cols: 7}
  - {name: one column, input_rows: 1025, input_cols: 1, kernel_rows: 5, kernel_cols: 3}
  - {name: one tile, input_rows: 32, input_cols: 32, kernel_rows: 5, kernel_cols: 5}
  - {name: either side of a tile, input_rows: 31, input_cols: 33, kernel_rows: 3, kernel_cols: 9}
  - {name: the largest kernel, input_rows: 35, input_cols: 47, kernel_rows: 21, kernel_cols: 21}
  - {name: many tiles, input_rows: 129, input_cols: 67, kernel_rows: 5, kernel_cols: 3}
  - name: large and ragged
    device: gpu
    input_rows: 1001
    input_cols: 4093
    kernel_rows: 11
    kernel_cols: 5
ranked:
  gpu: [{input_rows: 2048, input_cols: 2048, kernel_rows: 7, kernel_cols: 7}]
  cpu: [{input_rows: 160, input_cols: 160, kernel_rows: 7, kernel_cols: 7}]
