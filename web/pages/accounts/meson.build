web_sources += files('sign-in.html')
