# Everything that needs no model, on three systems. .ci/run adds the scripts' linters and the live tests.
name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt --no-self-update
      - run: rustup default stable
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo doc --locked --no-deps --lib
        env:
          RUSTDOCFLAGS: -D warnings
      - run: cargo test --locked
      # These three are built with different features.
      - run: for number in 1 3 9; do cargo lesson "$number" --replay </dev/null; done
      - run: cargo test --locked --package my-agent
      # Git Bash and Cargo disagree about what a file URL is.
      - run: scripts/check-install --no-model
        if: runner.os != 'Windows'
      - run: cargo install --locked --debug --path . && cd && thinkloop --demo
        if: runner.os == 'Windows'

  features:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: rustup default stable
      - run: rustup target add wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin
      - run: scripts/check-features

  oldest-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.89 --profile minimal --no-self-update
      - run: cargo +1.89 check --locked
