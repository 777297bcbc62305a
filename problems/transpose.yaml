title: Matrix transpose
difficulty: easy
tags: [linear-algebra]
statement: |
  Transpose the `rows × cols` matrix `input` into the `cols × rows` matrix `output`. Both are
  row-major, so `output[c * rows + r] = input[r * cols + c]`.

  For example, with `rows = 2` and `cols = 3`:

      | 1  2  3 |       | 1  4 |
      | 4  5  6 |  ->   | 2  5 |
                        | 3  6 |

  Each size runs from 1 to 8192, and need not be a multiple of your tile's size. A direct copy
  scatters either its reads or its writes; a tile in shared memory lets both be coalesced.
signature: void solve(const float* input, float* output, int rows, int cols)
buffers:
  input: {shape: [rows, cols], uniform: [-1000, 1000]}
  output: {shape: [cols, rows]}
# Nothing is rounded, so nothing may differ.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 8 * rows * cols}
cases:
  - {name: example, example: true, rows: 2, cols: 3, input: {values: [1, 2, 3, 4, 5, 6]}}
  - {name: one element, rows: 1, cols: 1}
  - {name: two by two, rows: 2, cols: 2}
  - {name: three by two, rows: 3, cols: 2}
  - {name: one row, rows: 1, cols: 70}
  - {name: one column, rows: 70, cols: 1}
  - {name: one tile, rows: 32, cols: 32}
  - {name: either side of a tile, rows: 31, cols: 33}
  - {name: whole tiles but not square, rows: 64, cols: 192}
  - {name: either side of a larger tile, rows: 129, cols: 127}
  - {name: wide, rows: 3, cols: 1025}
  - {name: tall, rows: 1025, cols: 6}
  - {name: large and ragged, device: gpu, rows: 2049, cols: 8191}
ranked:
  gpu: [{rows: 7000, cols: 6000}]
  cpu: [{rows: 640, cols: 384}]
