GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GOTESTSUM := gotest.tools/gotestsum@v1.13.0
ACTIONLINT := github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
BUILD := CGO_ENABLED=0 go build -ldflags '-s -w -X clconform/cli.version=$(VERSION)'
GO_TEST := go run $(GOTESTSUM) --format-hide-empty-pkg
UNIT_TESTS := -short -vet=off -p 4 -timeout 20m -skip '^TestSuite$$' ./...
# The packages that have files for Windows. Their tests are for Linux, so they are linted without them.
PORTED := ./harness/cl ./internal/isolate/system ./internal/isolate/transport ./internal/isolate/worker \
	./internal/record ./internal/text/atomicfile
# To save time, these get a sample of the cases, provided that Intel's runtime is there to take them all.
SAMPLED = $(if $(wildcard .drivers/intel/.installed),pocl-7.1 pocl-3.1 rusticl-22.3)

.PHONY: help build run test test-fast lint drivers test-unit test-drivers baselines test-sycl test-rusticl25 test-arm64
.PHONY: test-windows test-cgo dpcpp selftest quick-builds benchmarks benchmark-docs dist

help: ## List the targets
	@sed -nE 's/^([a-z0-9-]+):.*## (.*)/\1\t\2/p' Makefile | expand -t 16

build: ## Build bin/clconform
	$(BUILD) -o bin/clconform ./cmd/clconform

run: ## Check a sample on the machine's driver (installing PoCL if there is none), and measure it
	@scripts/run.sh $(ARGS)

test: lint test-unit test-drivers ## Everything that CI runs

test-fast: ## Run the tests that need no real driver, if their code has changed
	GOGC=400 CLCONFORM_TEST_NEEDS=none $(GO_TEST) --hide-summary=skipped -- $(UNIT_TESTS)

lint: ## Vet and lint the code and the workflows
	go vet ./...
	go run $(GOLANGCI_LINT) run
	GOBIN=$(CURDIR)/bin go install $(GOLANGCI_LINT)
	CGO_ENABLED=0 GOOS=windows bin/golangci-lint run --tests=false $(PORTED)
	cd testdata/acme && go vet ./... && go run $(GOLANGCI_LINT) run --disable depguard
	go run $(ACTIONLINT) .github/workflows/*.yml docs/ci/github.yml

drivers: ## Install the test drivers
	@scripts/drivers.sh test

test-unit: drivers ## Test all but the suites, with a sample of the injected faults
	CLCONFORM_TEST_NEEDS=$(if $(CI),all,installed) $(GO_TEST) -- -count=1 $(UNIT_TESTS)

test-drivers: build drivers ## Run the quick profile on each test driver, against its baseline; `SAMPLED=` for all of it
	@scripts/test-drivers.sh $(SAMPLED)

baselines: build drivers ## Renew the test drivers' records of which cases run, and of how their faults show
	set -e; for icd in .drivers/icd/*.icd; do scripts/record.sh baselines/$$(basename $$icd .icd).csv $$icd; done

dpcpp: ## Install the test drivers and DPC++ (3.4 GB)
	@scripts/drivers.sh sycl

test-sycl: DPCPP = --sycl-compiler .drivers/dpcpp/bin/icpx --driver .drivers/icd/intel-2026.2.icd
test-sycl: HOLDS = env $$(scripts/holds.sh baselines/dpcpp-2025.3.csv)
test-sycl: build dpcpp ## Run the SYCL cases with DPC++ on Intel's CPU runtime, and inject their faults
	$(HOLDS) bin/clconform run --label sycl --profile full $(DPCPP) --device sycl \
		--baseline baselines/dpcpp-2025.3.csv --flakes baselines/dpcpp-2025.3.flakes $(ARGS)
	$(HOLDS) bin/clconform selftest sycl $(DPCPP)

test-rusticl25: build ## Unpack Debian 13's Rusticl 25.0 and its SPIR-V tools, and run the quick profile against its baseline
	scripts/rusticl25.sh run --baseline baselines/rusticl-25.0.csv --flakes baselines/rusticl-25.0.flakes $(ARGS)

test-arm64: ## Unpack qemu and Debian's arm64 PoCL (1 GB), and run the arm64 build on a few cases
	@scripts/test-arm64.sh

test-windows: build drivers ## Unpack Debian 13's Wine and MinGW (2.3 GB), and run the Windows build on a few cases
	@scripts/test-windows.sh

test-cgo: drivers ## Build with cgo, as Android needs, and run a few cases on PoCL
	@scripts/test-cgo.sh

selftest: build drivers ## Inject every fault, and see that each is caught
	bin/clconform selftest --driver .drivers/icd/intel-2026.2.icd
	bin/clconform selftest tensor_ext '*/*device-address*' --driver .drivers/icd/pocl-7.1.icd
	go test -count=1 -run DoesNothing ./cli/internal/catalogue

quick-builds: build drivers ## Renew docs/quick-builds.csv, and the list of the cases that catch the injected faults
	scripts/quick-builds.sh $(RUNS)

benchmarks: ## Time the Go side (docs/speed.md)
	go test -run '^$$' -bench . ./...

benchmark-docs: ## Write the tables of docs/benchmark-results.md from docs/results
	go test -count=1 ./docs -update

dist: ## Build the archives for Linux and Windows, on amd64 and arm64, in dist/
	rm -rf dist
	set -e; for system in linux windows; do for arch in amd64 arm64; do \
		name=clconform-$(VERSION)-$$system-$$arch; \
		GOOS=$$system GOARCH=$$arch $(BUILD) -trimpath -o dist/$$name/ ./cmd/clconform; \
		cp -r README.md CHANGELOG.md CONTRIBUTING.md docs baselines dist/$$name; \
		sed -f scripts/archive-readme.sed README.md >dist/$$name/README.md; \
		find dist/$$name -name '*.go' -delete; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done; done
	cd dist && sha256sum *.tar.gz >SHA256SUMS
