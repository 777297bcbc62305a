server_sources += files(
  'events.c',
  'metrics.c',
  'routes.c',
  'scrape.c',
  'status.c',
  'status_page.c',
)
