name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    # This image has Python, Go, Rust, git and Chromium.
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: .ci/run

  # The whole suite needs bubblewrap and a POSIX shell, so these run the part of it that does not.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run build
      - run: npx vitest run tests/core tests/report/formats.test.ts tests/report/start-here.test.ts tests/windows.test.ts
      - name: Audit this repository, and again from the cache
        run: |
          node bin/crucible.js audit
          node bin/crucible.js audit --format html --output "$RUNNER_TEMP/report.html"
      - name: Find the errors of the example, in four languages
        run: |
          status=0
          npm run example || status=$?
          test "$status" = 1
      - name: Refuse to prove without a sandbox
        if: runner.os == 'Windows'
        run: |
          status=0
          node bin/crucible.js prove --root fixtures/example fixtures/example 2> refusal.txt || status=$?
          test "$status" = 2
          grep "WSL 2" refusal.txt
