name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - uses: ./.github/actions/godot
      - if: runner.os == 'Linux'
        run: .ci/run
      # These runners have no renderer for the pixel tests.
      - if: runner.os != 'Linux'
        run: |
          cargo test --package flowfield-core
          cargo xtask engine

  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: >
          rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu aarch64-apple-darwin
          x86_64-apple-darwin aarch64-linux-android wasm32-unknown-emscripten
      - uses: Swatinem/rust-cache@v2
      - uses: ./.github/actions/godot
      - run: cargo xtask portability
      - run: cargo xtask package linux.x86_64 linux.arm64 windows.x86_64 macos android.arm64
      - uses: actions/upload-artifact@v4
        with:
          name: addon
          path: dist/*.zip

  trial:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/godot
      - uses: actions/download-artifact@v4
        with:
          name: addon
          path: dist
      - run: cargo xtask trial dist/*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [test, trial]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: addon
      # Naming the file makes a tag that differs from the version in Cargo.toml fail.
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes "flowfield-${GITHUB_REF_NAME#v}.zip"
