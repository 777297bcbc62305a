server_sources += files('api.c', 'pages.c', 'resources.c', 'rights.c', 'routes.c')
