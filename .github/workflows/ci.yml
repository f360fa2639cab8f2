# Tests every push. A tag that names the version also makes a release: see "Releases" in docs/install.md.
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

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # No stages means all of them. The others need Linux.
          - { os: ubuntu-24.04, node: 20, stages: "" }
          - { os: ubuntu-24.04, node: 24, stages: scenarios node }
          - { os: macos-latest, node: 22, stages: unit scenarios node }
          - { os: windows-latest, node: 22, stages: unit scenarios node }
    runs-on: ${{ matrix.os }}
    # Many scenarios stand in for other programs with shell scripts, which Windows cannot start. A release is held only
    # by the trial of its executable, below.
    continue-on-error: ${{ matrix.os == 'windows-latest' }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal -c clippy,rustfmt -t wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
        with:
          key: node-${{ matrix.node }}
          workspaces: |
            .
            wit
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Let the tests make private namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo xtask test ${{ matrix.stages }}

  executable:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo xtask executable --target "$TARGET"
      - name: Try it
        env:
          SAYONCE_HOME: ${{ runner.temp }}/store
        run: |
          sayonce="target/$TARGET/release/sayonce$SUFFIX"
          "$sayonce" remember --kind rule "Use pnpm, never npm"
          echo '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"npm ci"}}' |
            "$sayonce" hook | grep deny
      - run: npm pkg set repository.type=git repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: node host-node/pack.mjs . "$TARGET" "target/$TARGET/release/sayonce$SUFFIX"
      - run: tar -czf "sayonce-$TARGET.tar.gz" LICENSE-APACHE LICENSE-MIT -C "target/$TARGET/release" "sayonce$SUFFIX"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            sayonce-*.tar.gz
            sayonce-*.tgz

  tarball:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: npm pkg set repository.type=git repository.url="git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm ci --ignore-scripts
      - run: npm run prepare
      - run: node host-node/pack.mjs .
      - uses: actions/upload-artifact@v6
        with:
          name: tarball
          path: sayonce-*.tgz

  release:
    needs: [test, executable, tarball]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          path: assets
          merge-multiple: true
      - name: Attach the executables, the tarballs and the Homebrew formula
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          node .github/release.mjs assets "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" > notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md assets/*

  publish:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    env:
      TO_CRATES_IO: ${{ secrets.CARGO_REGISTRY_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v6
      # Trusted publishing needs npm 11.5.1 or later, which comes with Node 24.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - uses: actions/download-artifact@v7
        with:
          path: ${{ runner.temp }}/assets
          merge-multiple: true
      - name: Publish the platforms' packages, and then the one that names them
        if: vars.PUBLISH_TO_NPM == 'true'
        working-directory: ${{ runner.temp }}/assets
        run: |
          for tarball in ./sayonce-[a-z]*.tgz ./sayonce-[0-9]*.tgz; do
            npm publish "$tarball" --access public
          done
      - if: env.TO_CRATES_IO == 'true'
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          # A published crate is built without its workspace, and so needs its own copy of the release profile.
          sed -n '/^\[profile\.release/,/^$/p' Cargo.toml >> host-native/Cargo.toml
          cargo publish --locked --workspace --allow-dirty
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
