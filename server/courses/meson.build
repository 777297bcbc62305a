server_sources += files('routes.c', 'visibility.c')
