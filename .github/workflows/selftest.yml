name: selftest
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  selftest:
    runs-on: ubuntu-24.04
    container: golang:1.26-bookworm # the same drivers as in test.yml
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$PWD" && apt-get update && apt-get install -y bzip2
      - uses: mamba-org/setup-micromamba@v2
      - run: make selftest
