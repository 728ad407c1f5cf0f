name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    env:
      TAGFEED_BUILD: required
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --upgrade pip
      - run: pip install ".[tools]" --group lint
      - run: .ci/lint

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
        python: ["3.11", "3.15"]
        extras: ['".[tools]" --group test']
        include:
          - { os: ubuntu-latest, python: "3.12", extras: '".[tools]" --group test' }
          - { os: ubuntu-latest, python: "3.13", extras: '".[tools]" --group test' }
          - { os: ubuntu-latest, python: "3.14t", extras: '".[tools]" --group core-test' }
    runs-on: ${{ matrix.os }}
    env:
      TAGFEED_BUILD: required
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          allow-prereleases: true
      - run: python -m pip install --upgrade pip
      - run: pip install ${{ matrix.extras }}
      - run: pytest

  everything:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run
