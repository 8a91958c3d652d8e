name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Let bubblewrap make user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-15, folder: AutoClawd.app, program: AutoClawd.app/Contents/MacOS/autoclawd }
          - { os: windows-2025, folder: AutoClawd, program: AutoClawd/autoclawd.exe }
          # The app needs a C library as new as that of the system that built it.
          - { os: ubuntu-22.04, folder: AutoClawd, program: AutoClawd/autoclawd }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      UV_PYTHON: "3.12"
      UV_MANAGED_PYTHON: "1"
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Install the system's packages
        if: runner.os == 'Linux'
        run: make setup-tests
      - name: Install AutoClawd and pytest
        run: |
          uv venv --allow-existing
          uv pip install --constraints packaging/constraints.txt --group dev .
      - name: Run the tests that need no Linux desktop
        run: uv run --no-project pytest -q tests/app/domain tests/app/test_ledger.py tests/app/test_loops.py tests/app/storage
      - name: Ask macOS for the selectors that its wheels do not list
        if: runner.os == 'macOS'
        run: uv run --no-project pytest -q tests/installing/test_pyobjc_names.py -k a_mac_has
      - name: Build
        run: bash packaging/app/build.sh
      - name: Check the signature
        if: runner.os == 'macOS'
        run: codesign --verify --deep --strict dist/AutoClawd.app
      - name: Test what was built
        env:
          AUTOCLAWD: dist/${{ matrix.program }}
        run: uv run --no-project pytest -q tests/e2e/packaged.py
      # An artifact by itself loses links and the right to execute.
      - name: Pack it
        run: tar -C dist -czf AutoClawd.tar.gz ${{ matrix.folder }}
      - uses: actions/upload-artifact@v6
        with:
          name: AutoClawd-${{ runner.os }}-${{ runner.arch }}
          path: AutoClawd.tar.gz
          compression-level: 0
          retention-days: 7
