#!/bin/sh
# Judges the example manifests, by the server's own rules and by policies. `make demo` runs this.
set -eu
cd "$(dirname "$0")/.."
usher=${USHER:-build/release/usher}

# Takes the exit status to expect, and then usher's arguments.
show() {
  expected=$1
  shift
  printf '\n$ usher %s\n' "$*"
  status=0
  "$usher" "$@" || status=$?
  [ "$status" = "$expected" ]
}

show 1 check examples/no-policies
show 1 check -p examples/policies examples/manifests
show 1 check -p examples/images/state examples/images/manifests.yaml
show 1 check -p examples/keyless/state examples/keyless/pods.yaml
show 1 diff --bind-all examples/change/before.yaml examples/change/after.yaml
show 0 lint examples/policies
show 0 test --min-coverage 100 examples
