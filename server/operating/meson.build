server_sources += files('routes.c')
