name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: The tag names the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm run check
      - run: npm test

  # Each binary is built, and tried, on its own kind of machine.
  binary:
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, file: idd-linux-x64 }
          - { os: ubuntu-24.04-arm, file: idd-linux-arm64 }
          - { os: macos-15-intel, file: idd-darwin-x64 }
          - { os: macos-15, file: idd-darwin-arm64 }
          - { os: windows-2025, file: idd-windows-x64.exe, extension: .exe }
    runs-on: ${{ matrix.os }}
    env:
      FILE: ${{ matrix.file }}
      EXTENSION: ${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm run compile -- --release
      - run: mv "build/idd$EXTENSION" "$FILE"
      - run: bash scripts/smoke.sh "$PWD/$FILE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  publish:
    needs: binary
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          path: build/release
          merge-multiple: true
      - name: Add the install script, the notices and the checksums
        working-directory: build/release
        run: |
          url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          sed "s|^released_at=.*|released_at=$url|" ../../scripts/install.sh > install.sh
          cp ../../dist/NOTICES.txt .
          sha256sum idd-* install.sh > SHA256SUMS
      # npm trusts this workflow through OIDC, so there is no token. Provenance needs the repository's address.
      - run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm publish --provenance --access public
      - run: gh release create "$GITHUB_REF_NAME" build/release/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
