#!/bin/bash
# The step of action.yml: installs usher for the rest of the job, and runs it.
set -euo pipefail

version=$(sed -n 's/^project(usher VERSION \([0-9.]*\).*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
own_release=$USHER_RELEASES/download/v$version/usher-$version-linux-$(uname -m).tar.gz
prefix=$(mktemp --directory --tmpdir="$RUNNER_TEMP")

curl --fail --silent --show-error --location --retry 3 --output "$prefix/usher.tar.gz" \
  --url "${USHER_ARCHIVE:-$own_release}"
if [[ -n $USHER_SHA256 ]]; then
  sha256sum --check --quiet --strict <<<"$USHER_SHA256  $prefix/usher.tar.gz"
fi
tar --extract --strip-components 1 --directory "$prefix" --file "$prefix/usher.tar.gz"
echo "$prefix/bin" >>"$GITHUB_PATH"

read -r -a arguments <<<"${USHER_ARGS//$'\n'/ }"
((${#arguments[@]} == 0)) || exec "$prefix/bin/usher" "${arguments[@]}"
