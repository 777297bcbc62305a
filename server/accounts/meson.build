server_sources += files(
  'account_page.c',
  'admin_page.c',
  'authenticate.c',
  'password.c',
  'reset_page.c',
  'routes.c',
  'sign_in.c',
  'sign_up.c',
  'tokens.c',
)
