name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --component clippy,rustfmt && rustup default stable
      - run: .ci/lint
      - run: cargo test --workspace

  check:
    strategy:
      fail-fast: false
      matrix:
        toolchain: [stable, beta, nightly]
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: ${{ matrix.toolchain }}
      RESULTS: check-${{ matrix.toolchain }}-${{ matrix.runner }}.json
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: sudo apt-get update && sudo apt-get install --yes valgrind
      - run: cargo benchgate check --counts --save "$RESULTS" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.toolchain }}-${{ matrix.runner }}
          path: ${{ env.RESULTS }}

  # On main too, which fills the cache that pull requests start from.
  compare:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: ./
        with:
          args: --budget 20min

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: results-*
          path: results
          merge-multiple: true
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      # It exits with the gravest verdict of the files, and writes the page all the same.
      - run: cargo benchgate report results/*.json --format html > report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
