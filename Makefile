# .ci/run reads this version too.
LINTER_VERSION := 2.12.2
GOLANGCI_LINT ?= go run -race=false github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER_VERSION)
# A cached finding keeps the path of the checkout that made it. In any other
# checkout no exclusion would match that path, so each has a cache of its own.
lint: export GOLANGCI_LINT_CACHE := $(HOME)/.cache/shelflife-lint$(CURDIR)

# Most tests wait on servers, so more of them run at once than there are cores.
TESTFLAGS ?=
GO_TEST := go test -parallel 4 -timeout 12m $(TESTFLAGS)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags "-X main.release=$(VERSION) $(1)"
PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64

.PHONY: run build test lint generate lab dist $(PLATFORMS)

run: build
	bin/shelflife serve --demo

build:
	$(call BUILD) -o bin/shelflife ./cmd/shelflife

test:
	@.ci/install-test-programs
	$(GO_TEST) ./...
	cd cmd/lab && $(GO_TEST) ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run
	cd cmd/lab && go vet ./... && $(GOLANGCI_LINT) run

generate:
	go tool templ generate

lab: build
	@.ci/install-test-programs servers
	CGO_ENABLED=0 go build -C cmd/lab -trimpath -o ../../bin/lab .
	bin/lab $(LAB)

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
