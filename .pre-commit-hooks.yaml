# For https://pre-commit.com. Each hook runs the usher that is on PATH; docs/ci.md has an example.
- id: usher-check
  name: usher check
  description: Would the cluster admit these manifests? Name the policies in .usher.yaml, or with -p.
  entry: usher check --changed
  language: system
  files: \.(ya?ml|json)$
  require_serial: true

- id: usher-lint
  name: usher lint
  description: Would the cluster accept these policies? Name their folder in .usher.yaml, or in args.
  entry: usher lint
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false

- id: usher-test
  name: usher test
  description: Run the policy tests.
  entry: usher test
  language: system
  files: \.(ya?ml|json)$
  pass_filenames: false
