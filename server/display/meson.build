server_sources += files(
  'display.c',
  'kernels.c',
  'labels.c',
  'pictures.c',
  'report_view.c',
  'roofline.c',
  'speed.c',
)
