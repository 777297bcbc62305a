server_sources += files(
  'routes.c',
  'scrape.c',
  'status.c',
  'status_page.c',
)
