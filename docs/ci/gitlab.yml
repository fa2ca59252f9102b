# A driver's own .gitlab-ci.yml: a sample of the cases for each merge request, and otherwise all of the quick profile.
# It takes clconform's source from third_party/clconform, and these files from ci/:
#   baseline.csv, baseline.csv.record   from `clconform report shards/* --format baseline --output ci/baseline.csv`
#   flakes.txt                          from `clconform report runs/* --format flakes --output ci/flakes.txt`
#   skips.txt                           the cases not to run; it may be empty
# Replace the PoCL package with the steps that build your driver, and pass that as --driver.
variables:
  GIT_SUBMODULE_STRATEGY: normal
  KNOWN: --baseline ci/baseline.csv --flakes ci/flakes.txt
  FRACTION: 1

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables:
        FRACTION: 5
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

default:
  image: golang:1.26-bookworm
  before_script:
    - go install -C third_party/clconform ./cmd/clconform

conformance:
  stage: test
  parallel: 4
  script:
    - apt-get update && apt-get install -y ocl-icd-libopencl1 pocl-opencl-icd
    - >
      clconform run --fraction "$FRACTION" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
      $KNOWN --skips ci/skips.txt
  artifacts:
    when: always
    paths: [shards]

report:
  stage: .post
  when: always
  script:
    - clconform report shards/* $KNOWN --format html --output report.html
    # --check also fails on a shard that is missing or unfinished, so this job alone can guard a merge.
    - clconform report shards/* $KNOWN --format junit --check --output junit.xml
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
