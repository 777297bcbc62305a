server_sources += files('code.c', 'display.c', 'pictures.c')
