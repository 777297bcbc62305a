server_sources += files(
  'code.c',
  'display.c',
  'kernels.c',
  'labels.c',
  'pictures.c',
  'roofline.c',
  'speed.c',
)
