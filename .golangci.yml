version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocognit
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    gocognit:
      min-complexity: 25
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB,*testing.B" }]
        - name: early-return
        - name: error-naming
        - name: error-return
        - name: exported
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming

    # The one write that the product sends to Redis is SETEX.
    forbidigo:
      analyze-types: true
      forbid:
        - pkg: ^github.com/redis/go-redis/v9$
          pattern: \.(Del|DelEx.*|Unlink|GetDel|GetEx|GetSet|P?Expire.*|Persist|Set|SetNX|SetXX|SetArgs|MSet.*|Rename.*|Incr.*|Flush.*|Keys)$
          msg: entries are written only by SETEX, leave only by expiry, and are listed by SCAN

    # Imports point one way: docs/architecture.md has the picture.
    depguard:
      rules:
        libraries-stand-alone:
          files: ["**/cachesvc/**", "**/monitor/watch/**", "**/monitor/notify/**", "**/migrations/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/shelflife/shelflife/internal/loop
          deny:
            - pkg: github.com/shelflife/shelflife
            - pkg: github.com/prometheus
            - pkg: gorm.io
        catalog-knows-no-cache:
          files: ["**/catalog/**", "!**/catalog/detail/**", "!**/catalog/publish/**", "!$test"]
          deny:
            - pkg: github.com/shelflife/shelflife/cachesvc
            - pkg: github.com/shelflife/shelflife/catalog/detail
            - pkg: github.com/shelflife/shelflife/catalog/publish
            - pkg: github.com/redis
        catalog-knows-no-monitor:
          files: ["**/catalog/**", "!$test"]
          deny:
            - pkg: github.com/shelflife/shelflife/monitor
        incidents-know-no-products:
          files: ["**/monitor/incident/**", "!$test"]
          deny:
            - pkg: github.com/shelflife/shelflife/catalog
            - pkg: github.com/shelflife/shelflife/cachesvc
        domain-knows-no-pages:
          files: ["**/catalog/**", "**/monitor/**", "!$test"]
          deny:
            - pkg: github.com/shelflife/shelflife/views
            - pkg: github.com/shelflife/shelflife/web
        supports-know-no-product:
          files: ["**/internal/**", "!**/cmd/**", "!**/web/**", "!$test"]
          deny:
            - pkg: github.com/shelflife/shelflife/cachesvc
            - pkg: github.com/shelflife/shelflife/catalog
            - pkg: github.com/shelflife/shelflife/monitor
            - pkg: github.com/shelflife/shelflife/views
            - pkg: github.com/shelflife/shelflife/web
        views-do-no-io:
          files: ["**/views/**", "!$test"]
          deny:
            - pkg: github.com/shelflife/shelflife/web
            - pkg: github.com/shelflife/shelflife/internal/database
            - pkg: github.com/redis
            - pkg: gorm.io
            - pkg: net/http
        only-web-knows-echo:
          files: ["!**/web/**", "!**/cmd/lab/**"]
          deny:
            - pkg: github.com/labstack/echo
        only-commands-wire:
          files: ["!**/cmd/**", "!**/catalog/sheet/command/**"] # deprecated, and forwards to cmd/sheetcli
          deny:
            - pkg: github.com/shelflife/shelflife/cmd

  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # Tests, the demo's rogue caller and the lab's other strategies do delete.
      - path: _test\.go$|^internal/testkit/|^cmd/internal/apptest/|^internal/embedredis/rogue\.go$|^cmd/lab/
        linters: [forbidigo]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/shelflife/shelflife]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
