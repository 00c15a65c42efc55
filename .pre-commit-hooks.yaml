- id: crucible
  name: crucible
  description: Refuses a commit that brings a test which cannot fail.
  entry: crucible audit --staged
  language: node
  # It reads the index itself: a deleted helper or an edited workflow matters as much as a test file.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0
- id: crucible-all
  name: crucible (whole repository)
  description: Audits every test, for `pre-commit run --all-files` in CI.
  entry: crucible audit
  language: node
  pass_filenames: false
  always_run: true
