title: Color inversion
difficulty: easy
tags: [elementwise]
statement: |
  `image` holds `height` rows of `width` pixels, with no padding. A pixel is four bytes: red,
  green, blue and alpha, in that order. In place, replace each red, green and blue value `v` with
  `255 - v`, and leave alpha as it is.

  For example, with `width = 2` and `height = 1`, `image = [255, 0, 100, 255, 10, 20, 30, 40]`
  becomes `[0, 255, 155, 255, 245, 235, 225, 40]`.

  Each size runs from 1 to 8192, and the number of pixels can be odd.
signature: void solve(unsigned char* image, int width, int height)
buffers:
  image: {shape: [height, width, 4], uniform: [0, 255]}
# Bytes must be equal.
tolerance: {atol: 0, rtol: 0}
work: {bytes: 8 * width * height}
cases:
  - name: example
    example: true
    width: 2
    height: 1
    image: {values: [255, 0, 100, 255, 10, 20, 30, 40]}
  - {name: one pixel, width: 1, height: 1}
  - {name: three pixels, width: 1, height: 3}
  - {name: two by two, width: 2, height: 2}
  - {name: one past a warp, width: 11, height: 3}
  - {name: one short of a block, width: 15, height: 17}
  - {name: one block, width: 16, height: 16}
  - {name: one row, width: 1025, height: 1}
  - {name: tall, width: 2, height: 1025}
  - {name: black and transparent, width: 33, height: 31, image: {constant: 0}}
  - {name: white and opaque, width: 31, height: 33, image: {constant: 255}}
  - {name: many blocks, width: 301, height: 233}
  - {name: more than 65535 blocks, device: gpu, width: 4099, height: 4101}
ranked:
  gpu: [{width: 7680, height: 4320}]
  cpu: [{width: 640, height: 360}]
