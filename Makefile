# docs/testing.md describes these targets.

DUOSELECT := $(CURDIR)/bin/duoselect$(shell go env GOEXE)
LOADGEN   := '$(DUOSELECT)' loadgen
SKIP_LOG  := $(CURDIR)/bin/skipped.tsv

PACKAGES  ?= ./...
TESTFLAGS ?=
# Where e2e and bench get MySQL and Redis: local or containers.
SERVICES  ?= local

VERSION   ?= $(shell git describe --tags --match 'v*' --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build demo test race fuzz lint e2e bench dist clean

build:
	CGO_ENABLED=0 go build -o '$(DUOSELECT)' ./cmd/duoselect

demo: build
	$(LOADGEN) rush

test: build
	@: > '$(SKIP_LOG)'
	@DUOSELECT_TEST_BINARY='$(DUOSELECT)' DUOSELECT_TEST_SKIP_LOG='$(SKIP_LOG)' \
		go test -count=1 -timeout 20m $(TESTFLAGS) $(PACKAGES); status=$$?; \
		sort '$(SKIP_LOG)' | awk -f .ci/skips.awk; exit $$status

# The server's tests run the program, so it is built with the detector too. It
# writes each race to a file, since a test may kill it or not read its log.
race: RACE = $(CURDIR)/bin/race
race: export CGO_ENABLED = 1
race:
	rm -rf '$(RACE)'
	go build -race -o '$(RACE)/duoselect' ./cmd/duoselect
	@DUOSELECT_TEST_BINARY='$(RACE)/duoselect' GORACE='log_path="$(RACE)/report" atexit_sleep_ms=0' \
		go test -race -count=1 -timeout 20m $(TESTFLAGS) ./selection/engine ./selection/guard ./selection/server; status=$$?; \
		if cat '$(RACE)'/report.* 2>/dev/null; then exit 1; fi; exit $$status

# make test runs the fuzz tests' seeds. This goes on from them, guided by coverage.
FUZZTIME ?= 10s
fuzz:
	for target in FuzzLegacyWorkbook FuzzHeader; do \
		go test ./selection/sheet -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x || exit; done

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	@command -v golangci-lint >/dev/null || { echo 'golangci-lint is missing: see docs/testing.md'; exit 1; }
	golangci-lint run ./...

# Every scenario, strategy and fault, and last the control that must be caught.
e2e: SMALL = --teachers 12 --students 300 --capacity 10 --clients 60 --duration 1s
e2e: build
	$(LOADGEN) $(SMALL)
	$(LOADGEN) compare rush churn tabs --env $(SERVICES) --servers 2 $(SMALL)
	$(LOADGEN) churn --fault all --env $(SERVICES) --servers 2 $(SMALL)
	$(LOADGEN) office --fault all --servers 2 $(SMALL)
	$(LOADGEN) deadline apply --fault lock-row,partition-db --env $(SERVICES) --servers 2 $(SMALL)
	rm -rf bin/naive
	$(LOADGEN) rush last-seat duplicates tabs --strategy naive --out bin/naive $(SMALL); test $$? -eq 3

# The usual design, the five strategies, the reference load, a steady rate, the checker, every command and page, and the generator's own cost.
bench: SETTING = --env $(SERVICES) --rand-seed 1
bench: build
	go test ./loadgen/baseline -run '^$$' -bench . -benchtime 3x -timeout 1h
	$(LOADGEN) compare $(SETTING)
	$(LOADGEN) rush --servers 2 --clients 500 --latency 3ms $(SETTING)
	$(LOADGEN) mixed --rate 5000 --duration 60s --threshold 'p99<50ms' --threshold 'busy<1' $(SETTING)
	go test ./loadgen/check -run '^$$' -bench . -benchtime 1x
	go test ./cmd/timing -run '^$$' -bench Steps -benchtime 1x -timeout 30m
	go test ./selection/web -run '^$$' -bench IdleCohorts -benchtime 1x
	go test ./loadgen -run '^$$' -bench Against -benchtime 3x

dist:
	.ci/dist '$(VERSION)' $(PLATFORMS)

clean:
	rm -rf bin dist
