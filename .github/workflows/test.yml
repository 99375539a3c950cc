name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  server:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      # This also builds.
      - run: npm ci
      - if: runner.os == 'Linux'
        # With CI set, the sandbox's suites fail in place of being skipped, and Ubuntu denies them namespaces.
        run: env -u CI CHROMIUM_PATH="$(command -v google-chrome)" npm test
      # Many of the other suites use sh, ps or signals.
      - if: runner.os != 'Linux'
        run: npx mocha --no-config --require tsx/cjs --timeout 300000 --fail-zero --exit "server/test/platform/*.test.ts"

  editor:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      # @vscode/test-electron downloads desktop VS Code, which on Linux needs a display.
      - if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum npm run test:editor
      - if: runner.os != 'Linux'
        run: npm run test:editor
