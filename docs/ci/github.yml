# A driver's own workflow. It takes clconform's source from third_party/clconform, and the known faults from
# ci/baseline.csv and its record, which `clconform report shards/* --format baseline --output ci/baseline.csv` writes.
# Replace the PoCL package with the steps that build your driver, and pass that as --driver.
name: conformance
on: [push, pull_request]
jobs:
  run:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: third_party/clconform/go.mod
      - run: go install -C third_party/clconform ./cmd/clconform
      - run: sudo apt-get update && sudo apt-get install -y ocl-icd-libopencl1 pocl-opencl-icd
      - run: clconform run --shard ${{ matrix.shard }}/4 --baseline ci/baseline.csv --out shard
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard
  report:
    needs: run
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-go@v5
        with:
          go-version-file: third_party/clconform/go.mod
      - run: go install -C third_party/clconform ./cmd/clconform
      - uses: actions/download-artifact@v4
        with:
          path: shards
      # --check also fails on a shard that is missing or unfinished, so this job alone can guard a merge.
      - run: |
          clconform report shards/* --format html --output report.html
          clconform report shards/* --format markdown --baseline ci/baseline.csv --check >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
