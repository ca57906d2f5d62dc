# Builds the programs and the Python wheels for Linux, macOS and Windows, and runs each on its own platform.
# A tag such as v0.1.0 gathers them in a draft release, which a person then publishes. Started by hand, the
# workflow leaves them as its artifacts.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: Build for ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # The programs need a glibc as new as the runner's, so these are the oldest runners.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - run: cargo fetch --locked
      - name: Build and pack the programs
        id: programs
        uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: dawnstone,pbrain-dawnstone
          target: ${{ matrix.target }}
          build-tool: cargo
          archive: dawnstone-$target
          include: README.md,CHANGELOG.md,LICENSE-APACHE,LICENSE-MIT
          # The last job uploads everything at once.
          dry-run: true
        env:
          # Users then need no Visual C++ runtime.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - name: Check the node signature
        run: |
          "target/$TARGET/release/dawnstone" bench --signature | diff tests/signature.txt -
      - uses: actions/upload-artifact@v6
        with:
          name: programs-${{ matrix.target }}
          path: ${{ steps.programs.outputs.tar || steps.programs.outputs.zip }}
          if-no-files-found: error

      # One wheel serves Python 3.11 and every later version, since the module keeps to the stable ABI.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --out dist --target-dir target/wheel
          manylinux: auto
      - name: Install the wheel and search with it
        run: |
          python -m pip install dist/*.whl
          python -c "from dawnstone import othello; print(othello.analyze(othello.Board(), depth=6))"
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist
          if-no-files-found: error

  sdist:
    name: Pack the Python source distribution
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist
          if-no-files-found: error

  # The draft does not wait for this job. Read its result before publishing.
  test:
    name: Test on ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@stable
      - run: cargo test --locked --no-fail-fast

  draft:
    name: Draft the release
    if: github.ref_type == 'tag'
    needs: [build, sdist]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: files
          merge-multiple: true
      - name: Upload the files with their checksums
        working-directory: files
        run: |
          sha256sum dawnstone* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
