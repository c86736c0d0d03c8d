# The tests on all three systems. docs/benchmarks.md says where they have run so far.
name: Tests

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

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock

      - name: Run every check
        if: runner.os == 'Linux'
        run: |
          # Ubuntu 24.04 denies bubblewrap the namespaces that the sandbox uses.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run

      # Hosted runners have no real GPU to test.
      - name: Run the tests
        if: runner.os != 'Linux'
        env:
          PYTHONUTF8: "1" # for the tests' own files
          QT_QPA_FONTDIR: ${{ runner.os == 'Windows' && 'C:\Windows\Fonts' || '/System/Library/Fonts' }}
        run: python start.py test -m "not slow and not gpu"

      - name: Train as a user does, in the system's own encoding
        if: runner.os != 'Linux'
        run: |
          python start.py run cartpole-ppo --seeds 0-1 &&
          python start.py run starter-dpo --set training.device=cpu
