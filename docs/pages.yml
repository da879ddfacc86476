# Publishes Toyground on GitHub Pages. Copy this file to .github/workflows/pages.yml; teachers.md has the steps.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust
        run: |
          rustup toolchain install 1.96.0 --profile minimal --target wasm32-unknown-unknown
          rustup default 1.96.0
      - name: Keep the tools between runs
        uses: actions/cache@v4
        with:
          path: ~/.cache/toyground
          key: tools-${{ hashFiles('Cargo.lock', 'xtask/src/tools/wasm.rs') }}
          restore-keys: tools-
      - run: cargo xtask package
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist
      - id: deployment
        uses: actions/deploy-pages@v4
