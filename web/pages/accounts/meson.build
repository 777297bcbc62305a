web_sources += files('account.html', 'reset.html', 'sign-in.html', 'sign-up.html', 'users.html')
