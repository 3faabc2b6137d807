# .ci/run reads this version too.
LINTER_VERSION := 2.12.2
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER_VERSION)

# Most tests wait on servers, so more of them run at once than there are cores.
TESTFLAGS ?=
GO_TEST := go test -p 2 -parallel 4 -timeout 12m $(TESTFLAGS)

# RACE=-race checks the packages whose goroutines share memory, and the tests that
# keep a whole publisher or program busy. The rest would only take five times as long.
RACE ?=
CONCURRENT := ./cachesvc ./catalog/changelog ./monitor/incident ./monitor/watch ./monitor/outage ./monitor/samples \
	./internal/embedredis ./internal/joblease ./internal/loop ./internal/redisconn ./internal/settings
E2E := ./cmd/internal/e2e
SYSTEM := $(E2E) ./cmd/internal/soak ./catalog/publish
OTHERS = $(filter-out $(shell go list $(CONCURRENT) $(SYSTEM)),$(shell go list ./...))
TESTS_IN = $(shell sed -n 's/^func \(Test[A-Za-z0-9]*\).*/^\1$$/p' $(1:=_test.go) | paste -sd'|' -)
BUSY = $(call TESTS_IN,$(addprefix $(E2E)/,read_* changes once watcher*) cmd/internal/soak/soak catalog/publish/history)
WALKS = $(call TESTS_IN,$(E2E)/*_walk)
# Two parts run at a time, so that one computes while the other waits.
TEST_PARTS := test-walks test-concurrent test-system test-lab test-others

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-X main.release=$(VERSION) $(1)"
PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64

.PHONY: run build test $(TEST_PARTS) lint generate lab dist $(PLATFORMS)

run: build
	bin/shelflife serve --demo

build:
	$(call BUILD) -o bin/shelflife ./cmd/shelflife

test:
	@.ci/install-test-programs
	@$(MAKE) --no-print-directory --keep-going -j2 $(TEST_PARTS)

test-concurrent:
	@$(GO_TEST) $(RACE) $(CONCURRENT)
	@$(GO_TEST) $(RACE) -run '$(BUSY)' $(SYSTEM)

test-walks:
	@$(GO_TEST) -parallel 2 -run '$(WALKS)' $(E2E)

test-system:
	@$(GO_TEST) -skip '$(BUSY)|$(WALKS)' $(SYSTEM)

test-others:
	@$(GO_TEST) $(OTHERS)

test-lab:
	@cd cmd/lab && $(GO_TEST) ./...

lint:
	go vet ./...
	cd cmd/lab && go vet ./...
	.ci/lint $(GOLANGCI_LINT)

generate:
	go tool templ generate

lab: build bin/shelflife-released
	@.ci/install-test-programs servers
	CGO_ENABLED=0 go build -C cmd/lab -trimpath -o ../../bin/lab .
	bin/lab --released bin/shelflife-released $(LAB)

bin/shelflife-released: .ci/released/commit
	CGO_ENABLED=0 .ci/build-released $@

dist: $(PLATFORMS)
	cd dist && $$(command -v sha256sum || echo shasum -a 256) shelflife_$(VERSION)_*.tar.gz > SHA256SUMS

$(PLATFORMS): NAME = shelflife_$(VERSION)_$@
$(PLATFORMS): TARGET = GOOS=$(word 1,$(subst _, ,$@)) GOARCH=$(word 2,$(subst _, ,$@))
$(PLATFORMS):
	mkdir -p dist/$(NAME)
	$(TARGET) $(call BUILD,-s -w) -o dist/$(NAME)/shelflife ./cmd/shelflife
	cp -R README.md docs monitor/prometheus monitor/grafana dist/$(NAME)
	$(TARGET) .ci/collect-licenses dist/$(NAME)/licenses
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME)
	rm -r dist/$(NAME)
