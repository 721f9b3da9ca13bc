version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      # Imports point one way, toward selection. The CLI hands one package's
      # functions to another. Tests may import what they like.
      rules:
        core:
          files: ["${base-path}/selection/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/loadgen, desc: imports point toward selection }
            - { pkg: github.com/duoselect/duoselect/reconcile, desc: imports point toward selection }
            - { pkg: github.com/duoselect/duoselect/seeds, desc: imports point toward selection }
            - { pkg: github.com/duoselect/duoselect/testenv, desc: imports point toward selection }
        pure:
          files: ["${base-path}/selection/*.go", "${base-path}/selection/place/*.go", "!$test"]
          deny:
            - { pkg: os, desc: the rules do no I/O }
            - { pkg: net, desc: the rules do no I/O }
            - { pkg: database/sql, desc: the rules do no I/O }
            - { pkg: github.com/duoselect/duoselect/selection/, desc: the rules depend on none of their adapters }
          allow: [net/url, net/mail, github.com/duoselect/duoselect/selection/internal/catalog]
          list-mode: lax
        edges:
          files: ["${base-path}/selection/api/**", "${base-path}/selection/server/**", "${base-path}/selection/web/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: handlers and pages touch no transaction }
            - { pkg: github.com/duoselect/duoselect/selection/store, desc: read through query and write through site or office }
        sheet:
          files: ["${base-path}/selection/sheet/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/selection/, desc: sheet knows nothing of cohorts }
        below-the-site:
          files: ["${base-path}/selection/store/**", "${base-path}/selection/engine/**", "${base-path}/selection/guard/**", "${base-path}/selection/query/**", "${base-path}/selection/office/**", "${base-path}/selection/roster/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/selection/site, desc: a site and its edges stand above these }
            - { pkg: github.com/duoselect/duoselect/selection/server, desc: a site and its edges stand above these }
            - { pkg: github.com/duoselect/duoselect/selection/web, desc: a site and its edges stand above these }
        query:
          files: ["${base-path}/selection/query/**", "${base-path}/selection/store/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/selection/office, desc: reads and storage know nothing of steps }
            - { pkg: github.com/duoselect/duoselect/selection/roster, desc: reads and storage know nothing of steps }
            - { pkg: github.com/duoselect/duoselect/selection/engine, desc: reads and storage know nothing of steps }
        checker:
          files: ["${base-path}/loadgen/plan/**", "${base-path}/loadgen/history/**", "${base-path}/loadgen/check/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/loadgen/driver, desc: a verdict rests on the history alone }
            - { pkg: github.com/duoselect/duoselect/selection/store, desc: a verdict rests on the history alone }
        runner:
          files: ["${base-path}/loadgen/runner/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/loadgen/driver/, desc: the runner knows only the interface of a driver }
        drivers:
          files: ["${base-path}/loadgen/driver/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/loadgen/runner, desc: a driver only speaks to one system }
            - { pkg: github.com/duoselect/duoselect/loadgen/rig, desc: a driver only speaks to one system }
        audit:
          files: ["${base-path}/reconcile/audit/**", "${base-path}/reconcile/foreign/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/reconcile/repair, desc: an audit only reads }
            - { pkg: github.com/duoselect/duoselect/reconcile/watch, desc: an audit only reads }
        loadgen:
          files: ["${base-path}/loadgen/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/reconcile, desc: let the CLI pass the function in }
            - { pkg: github.com/duoselect/duoselect/seeds, desc: let the CLI pass the function in }
        reconcile:
          files: ["${base-path}/reconcile/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/loadgen, desc: let the CLI pass the function in }
            - { pkg: github.com/duoselect/duoselect/seeds, desc: let the CLI pass the function in }
        seeds:
          files: ["${base-path}/seeds/**", "!$test"]
          deny:
            - { pkg: github.com/duoselect/duoselect/loadgen, desc: let the CLI pass the function in }
            - { pkg: github.com/duoselect/duoselect/reconcile, desc: let the CLI pass the function in }
        testenv:
          files: ["${base-path}/testenv/**"]
          allow:
            - github.com/duoselect/duoselect/testenv
          deny:
            - { pkg: github.com/duoselect/duoselect/, desc: every package's tests must be able to import testenv }
          list-mode: lax
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    usetesting:
      # Clean-up functions run after t.Context is cancelled.
      context-background: false
  exclusions:
    presets:
      - comments
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-serial-runners: true
  relative-path-mode: cfg
