server_sources += files(
  'api.c',
  'problem_pages.c',
  'problems_page.c',
  'resources.c',
  'routes.c',
  'submission_page.c',
  'submission_state.c',
)
