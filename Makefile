# docs/testing.md describes these targets.

DUOSELECT := $(CURDIR)/bin/duoselect$(shell go env GOEXE)
SKIP_LOG  := $(CURDIR)/bin/skipped.tsv

PACKAGES  ?= ./...
TESTFLAGS ?=
# Where e2e and bench get MySQL and Redis: local or containers.
SERVICES  ?= local

VERSION   ?= $(shell git describe --tags --match 'v*' --always --dirty)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: build demo test lint e2e bench dist clean

build:
	CGO_ENABLED=0 go build -o '$(DUOSELECT)' ./cmd/duoselect

demo: build
	'$(DUOSELECT)' loadgen rush

test: build
	@: > '$(SKIP_LOG)'
	@DUOSELECT_TEST_BINARY='$(DUOSELECT)' DUOSELECT_TEST_SKIP_LOG='$(SKIP_LOG)' \
		go test -count=1 $(TESTFLAGS) $(PACKAGES); status=$$?; \
		sort '$(SKIP_LOG)' | awk -f .ci/skips.awk; exit $$status

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	@command -v golangci-lint >/dev/null || { echo 'golangci-lint is missing: see docs/testing.md'; exit 1; }
	golangci-lint run ./...

dist:
	.ci/dist '$(VERSION)' $(PLATFORMS)

clean:
	rm -rf bin dist
