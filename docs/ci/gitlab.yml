# A driver's own .gitlab-ci.yml. It takes clconform's source from third_party/clconform, and the known faults from
# ci/baseline.csv and its record, which `clconform report shards/* --format baseline --output ci/baseline.csv` writes.
# Replace the PoCL package with the steps that build your driver, and pass that as --driver.
variables:
  GIT_SUBMODULE_STRATEGY: normal

default:
  image: golang:1.26-bookworm
  before_script:
    - go install -C third_party/clconform ./cmd/clconform

conformance:
  stage: test
  parallel: 4
  script:
    - apt-get update && apt-get install -y ocl-icd-libopencl1 pocl-opencl-icd
    - clconform run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --baseline ci/baseline.csv --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]

report:
  stage: .post
  when: always
  script:
    - clconform report shards/* --format html --output report.html
    # --check also fails on a shard that is missing or unfinished, so this job alone can guard a merge.
    - clconform report shards/* --format junit --baseline ci/baseline.csv --check --output junit.xml
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
