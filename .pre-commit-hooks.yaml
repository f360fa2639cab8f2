- id: sayonce-check
  name: sayonce check
  description: Holds the staged change to the rules in .sayonce/. Needs sayonce on the PATH.
  entry: sayonce check --staged
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
