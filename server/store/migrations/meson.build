# In the order that they are applied. Add to the end; never change one that has been released.
migration_sources = files(
  '001-initial.sql',
  '002-pars.sql',
  '003-runs.sql',
  '004-accounts.sql',
  '005-courses.sql',
  '006-versions.sql',
  '007-queue.sql',
  '008-stamps.sql',
  '009-judge-errors.sql',
  '010-models.sql',
  '011-sass.sql',
)
