server_sources += files('api.c', 'json.c', 'pages.c', 'resources.c', 'rights.c', 'routes.c')
