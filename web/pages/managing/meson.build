web_sources += files(
  'editor.html',
  'library.html',
  'rejudge-due.html',
  'rejudge.html',
  'rejudges.html',
  'revision.html',
  'tabs.html',
)
