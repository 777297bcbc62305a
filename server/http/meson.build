server_sources += files(
  'clients.c',
  'form.c',
  'http.c',
  'listener.c',
  'markdown.c',
  'page.c',
  'request.c',
  'routes.c',
  'session.c',
  'template.c',
  'tls.c',
)
