version: "2"
run:
  build-tags: [clheaders]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, intrange, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      exclude-functions:
        # A bufio.Writer keeps its first error for Flush.
        - (*bufio.Writer).WriteString
        - (*bufio.Writer).Write
    gocritic:
      disabled-checks: [dupSubExpr] # it misreads the code that cgo generates
    staticcheck:
      checks: [all, -QF*, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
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
      rules:
        only-the-binding-touches-c:
          files: ["!**/harness/cl/**"]
          deny:
            - {pkg: unsafe, desc: only harness/cl touches C memory}
            - {pkg: github.com/ebitengine/purego, desc: only harness/cl calls C}
        models-stand-alone:
          files: ["**/reference/**", "!$test"]
          list-mode: strict
          allow: [$gostd, clconform/reference]
        writer-knows-only-programs:
          files: ["**/ckw/**", "!$test"]
          list-mode: strict
          allow: [$gostd, clconform/reference]
        reports-know-no-device:
          files: ["**/reports/**", "**/internal/results/**", "**/internal/render/**"]
          deny:
            - {pkg: clconform/harness, desc: results are read without a device}
        faults-know-no-models:
          files: ["**/internal/faults/**", "!$test"]
          deny:
            - {pkg: clconform/reference, desc: a fault must not share a mistake with the model that catches it}
        suites-are-leaves:
          files: ["!**/cmd/**", "!**/internal/catalogue/**", "!$test"]
          deny:
            - {pkg: clconform/suites, desc: only the catalogue and the command import a suite}
            - {pkg: clconform/harness/spec, desc: only tests import the Ginkgo bridge}
  exclusions:
    presets: [std-error-handling]
issues:
  max-same-issues: 0
formatters:
  enable: [gofmt]
