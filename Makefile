GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# Most tests wait on servers, so more of them run at once than there are cores.
TESTFLAGS ?=
GO_TEST := go test -parallel 4 -timeout 12m $(TESTFLAGS)

.PHONY: run build test lint generate

run: build
	bin/shelflife serve --demo

build:
	CGO_ENABLED=0 go build -trimpath -o bin/shelflife ./cmd/shelflife

test:
	@.ci/install-test-programs
	$(GO_TEST) ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run

generate:
	go tool templ generate
