# A tag such as v1.2.0 publishes a program for each platform, and the page.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  program:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, name: mudlark-linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: mudlark-linux-aarch64 }
          - { os: macos-latest, name: mudlark-macos-aarch64 }
          - { os: windows-latest, name: mudlark-windows-x86_64.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: ${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          case "$RUNNER_OS" in
            Linux) built=$(scripts/build-static) ;;
            macOS) cargo build --locked --release; built=target/release/mudlark ;;
            Windows) cargo build --locked --release; built=target/release/mudlark.exe ;;
          esac
          cp "$built" "$NAME"
      - name: Try it
        run: '"./$NAME" odds chuck-a-luck | grep -e -17/216'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: ${{ matrix.name }}

  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: web/build
      - uses: actions/upload-artifact@v4
        with:
          name: mudlark.html
          path: web/dist/mudlark.html
      - run: mkdir site && cp web/dist/mudlark.html site/index.html
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  release:
    needs: [program, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: mudlark*
          path: files
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" files/* --repo "$GITHUB_REPOSITORY" --notes "CHANGELOG.md says what has changed."

  # In the repository's settings, Pages must deploy from Actions, and its environment must allow these tags.
  site:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
