version: "2"
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, lll, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush.
        - (*bufio.Writer).WriteString
        - (*bufio.Writer).Write
    staticcheck:
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules: [colour]
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: unreachable-code
    depguard:
      # The layers of docs/architecture.md, from the bottom up. Tests may reach upwards for a driver or a suite.
      rules:
        only-the-binding-touches-c:
          files: ["!**/harness/cl/**", "!**/internal/isolate/system/*_windows.go"] # Windows's calls take pointers
          deny:
            - {pkg: unsafe, desc: only harness/cl touches C memory}
            - {pkg: github.com/ebitengine/purego, desc: only harness/cl calls C}
        linux-stays-in-its-files:
          files: ["!**/*_linux.go", "!$test"]
          deny:
            - {pkg: golang.org/x/sys/unix, desc: put it into internal/isolate/system}
        the-lowest-layer-stands-alone:
          files: ["**/internal/text/**", "**/internal/hosttool/**", "**/internal/released/**", "**/internal/isolate/system/**", "**/internal/api/*.go", "**/harness/cl/*.go", "!$test"]
          list-mode: lax
          allow: [clconform/internal/api$, clconform/internal/text]
          deny:
            - {pkg: clconform, desc: the lowest layer imports nothing above it}
        models-stand-alone:
          files: ["**/reference/**", "**/ckw/**", "!$test"]
          list-mode: strict
          allow: [$gostd, clconform/reference]
        claims-know-only-the-binding:
          files: ["**/internal/claims/**", "!$test"]
          list-mode: strict
          allow: [$gostd, clconform/harness/cl]
        the-front-end-knows-only-the-binding:
          files: ["**/internal/spirv/**", "!$test"]
          list-mode: lax
          allow: [clconform/harness/cl, clconform/internal/hosttool, clconform/internal/text]
          deny:
            - {pkg: clconform, desc: a front end is told of a device and of nothing else}
        results-know-no-device:
          files: ["**/reports/**", "**/internal/record/**", "!$test"]
          list-mode: lax
          allow: [clconform/reports, clconform/internal/record, clconform/internal/text, clconform/internal/isolate/system]
          deny:
            - {pkg: clconform, desc: results are read without a device}
        a-case-knows-no-run:
          files: ["**/harness/**", "**/internal/launch/**", "**/suites/**", "!**/harness/spec/**", "!$test"]
          list-mode: lax
          allow:
            - clconform/ckw
            - clconform/harness$
            - clconform/harness/bench
            - clconform/harness/cl
            - clconform/harness/tiles
            - clconform/internal/api$
            - clconform/internal/api/constants
            - clconform/internal/claims
            - clconform/internal/fuzz
            - clconform/internal/hosttool
            - clconform/internal/isolate/system
            - clconform/internal/launch
            - clconform/internal/spirv
            - clconform/internal/sycl
            - clconform/internal/text
            - clconform/internal/userfile
            - clconform/reference
            - clconform/reports
            - clconform/suites/api/internal
            - clconform/suites/files/internal
            - clconform/suites/internal
            - clconform/suites/kernelwriter/internal
            - clconform/suites/subgroup/internal
          deny:
            - {pkg: clconform, desc: "a case knows nothing of workers and runs, and no suite imports another"}
        faults-know-no-models:
          files: ["**/internal/selftest/faults/**", "!$test"]
          deny:
            - {pkg: clconform/reference, desc: a fault must not share a mistake with the model that catches it}
        workers-know-no-run:
          files: ["**/internal/isolate/**", "**/internal/repro/**", "**/internal/selftest/faults/**", "!$test"]
          deny:
            - {pkg: clconform/internal/run, desc: "a run drives workers, not the other way"}
            - {pkg: clconform/internal/record, desc: a run keeps the results}
            - {pkg: clconform/internal/fuzz, desc: a campaign drives workers}
        only-the-command-line-knows-the-suites:
          files: ["!**/cli/**", "!**/cmd/**", "!**/suites/**", "!$test"]
          deny:
            - {pkg: clconform/suites, desc: only the command line gathers the suites}
            - {pkg: clconform/cli, desc: only cmd/clconform imports the command line}
            - {pkg: clconform/harness/spec, desc: only tests import the Ginkgo bridge}
  exclusions:
    presets: [std-error-handling]
issues:
  max-same-issues: 0
formatters:
  enable: [gofmt]
