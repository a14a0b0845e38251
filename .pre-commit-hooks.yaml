# For https://pre-commit.com. Each hook runs the usher that is on PATH; docs/guide.md has an example.
- id: usher-check
  name: usher check
  description: Would the cluster admit these manifests? Give the policies in args, with -p.
  entry: usher check
  language: system
  files: \.(ya?ml|json)$
  require_serial: true

- id: usher-lint
  name: usher lint
  description: Would the cluster accept these policies? Give their folder in args.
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
