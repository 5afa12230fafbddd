name: Tests

on:
  push:
    branches: [main, master]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        run: python -m pip install -c constraints.txt -e ".[test,lint]"
      - name: Install a browser
        run: python -m playwright install --with-deps chromium
      - name: Install Poppler and strace, which tests check against
        if: runner.os == 'Linux'
        run: sudo apt-get install -y -qq poppler-utils strace
      - name: Lint
        if: matrix.python == '3.11'
        shell: bash
        run: |
          python -m ruff check .
          python -m ruff format --check .
          python -m mypy
      - name: Test
        run: python -m pytest -n auto
