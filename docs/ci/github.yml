# A driver's own workflow: a sample of the cases for each pull request, and all of the quick profile for each push.
# It takes clconform's source from third_party/clconform, and these files from ci/:
#   baseline.csv, baseline.csv.record   from `clconform report shards/* --format baseline --output ci/baseline.csv`
#   flakes.txt                          from `clconform report runs/* --format flakes --output ci/flakes.txt`
#   skips.txt                           the cases not to run; it may be empty
# Replace the PoCL package with the steps that build your driver, and pass that as --driver.
name: conformance
on: [push, pull_request]
env:
  FRACTION: ${{ github.event_name == 'pull_request' && 5 || 1 }}
jobs:
  run:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/setup-go@v7
        with:
          go-version-file: third_party/clconform/go.mod
      - run: go install -C third_party/clconform ./cmd/clconform
      - run: sudo apt-get update && sudo apt-get install -y ocl-icd-libopencl1 pocl-opencl-icd
      - run: >
          clconform run --fraction "$FRACTION" --shard ${{ matrix.shard }}/4 --out shard
          --baseline ci/baseline.csv --flakes ci/flakes.txt --skips ci/skips.txt
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard
  report:
    needs: run
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
      - uses: actions/setup-go@v7
        with:
          go-version-file: third_party/clconform/go.mod
      - run: go install -C third_party/clconform ./cmd/clconform
      - uses: actions/download-artifact@v8
        with:
          path: shards
      # --check also fails on a shard that is missing or unfinished, so this job alone can guard a merge.
      - run: |
          known=(--baseline ci/baseline.csv --flakes ci/flakes.txt)
          clconform report shards/* "${known[@]}" --format html --output report.html
          clconform report shards/* "${known[@]}" --format markdown --check >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: report.html
