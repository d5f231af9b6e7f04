name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        python: ["3.10", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --only-binary numba,llvmlite ".[test,numba]"
      - run: python -m pytest -m ""

  checks:
    strategy:
      fail-fast: false
      matrix:
        check:
          - lint
          - wheel
          - git-install
          - sanitize
          - old-numpy
          - old-x86
          - avx512-source
          - arm
          - headers
          - macos
          - python 3.15 3.14t
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11" # NumPy 1.26 has wheels for it
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/${{ matrix.check }}

  debian-checks:
    strategy:
      fail-fast: false
      matrix:
        check: [avx512-binary, big-endian, musl, windows]
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        if: matrix.check == 'windows'
      - run: .ci/${{ matrix.check }}
