# Checks every pull request, and publishes main. Once, by hand: Settings > Pages > Source: GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions: {}

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install
        run: python -m pip install -c constraints.txt ".[course]"
      - id: pages
        if: github.event_name != 'pull_request'
        uses: actions/configure-pages@v6
      - uses: actions/cache@v5
        with:
          path: .cutline
          key: cutline-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: cutline-
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: cutline build --verbose --base-url "$BASE_URL"
      - name: Check
        if: github.event_name == 'pull_request'
        run: cutline check
      - if: github.event_name != 'pull_request'
        uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency:
      group: pages
      cancel-in-progress: false
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Colab and Kaggle open notebooks from a repository, not from Pages.
  notebooks:
    needs: deploy
    runs-on: ubuntu-latest
    permissions:
      contents: write
    concurrency:
      group: notebooks
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v7
        with:
          name: github-pages
          path: ${{ runner.temp }}/built
      - name: Commit the notebooks to their branch
        run: |
          tar -xf "$RUNNER_TEMP/built/artifact.tar" -C "$RUNNER_TEMP/built"
          if [[ ! -d "$RUNNER_TEMP/built/notebooks" ]]; then exit 0; fi
          if git fetch origin notebooks; then git switch -C notebooks FETCH_HEAD; else git switch --orphan notebooks; fi
          git rm -q --ignore-unmatch '*.ipynb'
          cp -R "$RUNNER_TEMP/built/notebooks/." .
          git add --all
          if git diff --cached --quiet; then exit 0; fi
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit -q -m "Update the notebooks from $GITHUB_SHA"
          git push origin notebooks
