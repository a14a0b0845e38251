name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The oldest system that the archive is to run on.
  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - run: make package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/package/usher*

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: packages
      - id: find
        run: echo "archive=file://$(realpath packages/*.tar.gz)" >>"$GITHUB_OUTPUT"
      - name: Try the action and the archive on a hosted runner
        uses: ./
        with:
          archive: ${{ steps.find.outputs.archive }}
          args: test examples
      - run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md packages/*
        env:
          GH_TOKEN: ${{ github.token }}
