# Publishes the site to GitHub Pages. Choose "GitHub Actions" under Settings > Pages, then run this from the Actions tab.
# With the repository variable PUBLISH_BOOK set to true, it also runs at each push to main.
name: Site

on:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    if: github.event_name == 'workflow_dispatch' || vars.PUBLISH_BOOK == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: book
          condarc: "channels: [conda-forge]"
          create-args: mdbook=0.5.2 mdbook-mermaid=0.17.0
      - run: rustup target add wasm32-unknown-unknown
      - id: pages
        uses: actions/configure-pages@v5
      - run: micromamba run -n book scripts/site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
