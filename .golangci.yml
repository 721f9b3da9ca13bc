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
