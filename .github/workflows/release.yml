# Builds an archive for each system when a version is tagged, or on request. A tag also gets a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Ubuntu, so that the program runs with older C libraries too.
          - { system: ubuntu-22.04, program: warren }
          - { system: macos-latest, program: warren }
          - { system: windows-latest, program: warren.exe }
    runs-on: ${{ matrix.system }}
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - name: Install the headers of ALSA and udev
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev libudev-dev
      - run: rustup update stable && rustup default stable
      - run: cargo build --release --locked
      - run: scripts/archive target/release/${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/archives/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --notes "" ./warren-*
        env:
          GH_TOKEN: ${{ github.token }}
