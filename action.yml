name: usher
description: Will the cluster admit these manifests? Installs usher, and runs it.

inputs:
  args:
    description: The arguments of usher, split at spaces and line ends. Empty only installs it.
    default: check -o github
  working-directory:
    description: Where to run it.
    default: .
  archive:
    description: The URL of the archive. By default, that of this action's own release.
    default: ""
  sha256:
    description: The checksum that the archive must have.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs pass through the environment, where they cannot become part of a script.
      env:
        USHER_ARGS: ${{ inputs.args }}
        USHER_ARCHIVE: ${{ inputs.archive }}
        USHER_SHA256: ${{ inputs.sha256 }}
        USHER_RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases
      run: '"$GITHUB_ACTION_PATH/deploy/github-action.sh"'
