web_sources += files(
  'editor.html',
  'library.html',
  'rejudge.html',
  'rejudges.html',
  'revision.html',
  'tabs.html',
)
