server_sources += files('api.c', 'pages.c', 'resources.c', 'routes.c')
