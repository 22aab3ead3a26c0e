name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    name: ${{ matrix.part }}
    runs-on: ubuntu-24.04
    # Debian has Chromium as a package, where Ubuntu has only a snap.
    container:
      image: rust:1.95-bookworm
      # Some tests wait for orphaned processes to be reaped.
      options: --init
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        part: [lint, api, tests, programs, platforms, firmware, bindings, packages]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run ${{ matrix.part }}

  host:
    name: host on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked -p glasstty-host
