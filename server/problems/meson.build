server_sources += files(
  'api.c',
  'editor.c',
  'pages.c',
  'resources.c',
  'routes.c',
  'texts.c',
  'watcher.c',
)
