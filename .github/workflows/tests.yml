name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # The tests' players speak with espeak-ng on every system.
      - if: runner.os == 'macOS'
        run: brew install espeak-ng
      - if: runner.os == 'Windows'
        run: |
          choco install espeak-ng --no-progress
          Add-Content $env:GITHUB_PATH "C:\Program Files\eSpeak NG"
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: python scripts/test.py
