version: "2"

run:
  build-tags: [browser, clients, keyring, upgrade]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - funlen
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # docs/contributing.md draws these layers.
    depguard:
      rules:
        # A package is held to be pure until it is named in another layer.
        pure:
          list-mode: lax
          files:
            - "!$test"
            - "!${config-path}/{cmd,tools,test,hooks,watch,config}/**"
            - "!${config-path}/internal/{cli,mcp,engine,testbed,harness,transcript,store,worktree,sys,notes/follow}/**"
          allow:
            - ckpt/internal/brief
            - ckpt/internal/checkpoint
            - ckpt/internal/forget
            - ckpt/internal/notes/audit
            - ckpt/internal/notes/formats
            - ckpt/internal/notes/outline
            - ckpt/internal/notes/phrase
            - ckpt/internal/notes/stamp
            - ckpt/internal/notes/tracker
            - ckpt/internal/policy
            - ckpt/internal/redact
            - ckpt/internal/session
            - ckpt/internal/shell
            - ckpt/internal/sys/markdown
            - ckpt/internal/sys/printable
            - ckpt/internal/sys/plainjson
            - ckpt/internal/sys/textfile # for Decode
            - ckpt/internal/sys/wording
            - ckpt/templates
            - net/url
          deny:
            - { pkg: ckpt/, desc: pure packages use only each other }
            - { pkg: os, desc: pure packages do no I/O }
            - { pkg: net, desc: pure packages do no I/O }
            - { pkg: log, desc: pure packages do no I/O }
            - { pkg: syscall, desc: pure packages do no I/O }
            - { pkg: golang.org/x/sys, desc: pure packages do no I/O }
        plumbing:
          files: ["!$test", "${config-path}/internal/sys/**"]
          list-mode: lax
          allow: [ckpt/internal/sys/]
          deny:
            - { pkg: ckpt/, desc: plumbing knows nothing of ckpt }
        state:
          files: ["!$test", "${config-path}/config/**", "${config-path}/internal/{notes/follow,store,worktree}/**"]
          deny:
            - { pkg: ckpt/internal/harness, desc: what is kept knows no agent }
            - { pkg: ckpt/internal/transcript, desc: what is kept knows no agent }
        config:
          files: ["!$test", "${config-path}/config/**"]
          list-mode: lax
          allow: [ckpt/internal/sys/atomicfile$, ckpt/internal/checkpoint$, ckpt/internal/policy$, ckpt/internal/sys/textfile$]
          deny:
            - { pkg: ckpt/, desc: settings depend on no feature }
        agents:
          files: ["!$test", "${config-path}/internal/{harness,transcript}/**"]
          deny:
            - { pkg: ckpt/config, desc: an adapter only gives events }
            - { pkg: ckpt/internal/notes/follow, desc: an adapter only gives events }
            - { pkg: ckpt/internal/store, desc: an adapter only gives events }
            - { pkg: ckpt/internal/worktree, desc: an adapter only gives events }
        # Each of these rules names the only packages that may import something.
        hook-interface:
          files: ["!$test", "!${config-path}/cmd/ckpt-hook/**"]
          deny:
            - { pkg: ckpt/hooks, desc: only its program uses an interface }
        watch-interface:
          files: ["!$test", "!${config-path}/cmd/ckpt-watch/**"]
          deny:
            - { pkg: ckpt/watch, desc: only its program uses an interface }
        command-interface:
          files: ["!$test", "!${config-path}/{cmd/ckpt,internal/cli,tools/manuals}/**"]
          deny:
            - { pkg: ckpt/internal/cli, desc: only its program uses an interface }
        behind-commands:
          files: ["!$test", "!${config-path}/{internal/cli,tools/manuals}/**"]
          deny:
            - { pkg: ckpt/internal/mcp, desc: only the command line uses it }
            - { pkg: github.com/spf13/cobra, desc: only the command line uses it }
        engine:
          files: ["!$test", "!${config-path}/{hooks,watch,internal/cli,internal/mcp,internal/engine,internal/testbed/inprocess,tools/writercost}/**"]
          deny:
            - { pkg: ckpt/internal/engine, desc: only interfaces call the engine }
        # The parts of the engine that a session's life stands on.
        below-sessions:
          files: ["!$test", "${config-path}/internal/engine/{ledger,workspace,caller,snapshots,work,render,exports,oneshot,overview}/**"]
          deny:
            - { pkg: ckpt/internal/engine$, desc: a session's life stands on this package }
        workspace:
          files: ["!$test", "${config-path}/internal/engine/{ledger,workspace}/**"]
          list-mode: lax
          allow: [ckpt/internal/engine/ledger$]
          deny:
            - { pkg: ckpt/internal/engine, desc: the workspace knows none of its uses }
        sqlite:
          files: ["!$test", "!${config-path}/internal/{store/sqlite,harness/clientdb,testbed/synth}/**"]
          deny:
            - { pkg: github.com/ncruces/go-sqlite3, desc: store/sqlite opens the store and harness/clientdb a client's database }
            - { pkg: database/sql, desc: only store/sqlite opens a database }
        store-parts:
          files: ["!$test", "!${config-path}/{internal/store,internal/testbed,test,tools}/**"]
          deny:
            - { pkg: ckpt/internal/store/sqlite, desc: only the store uses its files }
            - { pkg: ckpt/internal/store/blob, desc: only the store uses its files }
            - { pkg: ckpt/internal/store/index, desc: only the store uses its files }
            - { pkg: ckpt/internal/store/records, desc: only the store uses its files }
            - { pkg: ckpt/internal/store/layout, desc: only the store uses its files }
        mcp-sdk:
          files: ["!$test", "!${config-path}/internal/mcp/**"]
          deny:
            - { pkg: github.com/modelcontextprotocol, desc: every hook call would pay for it }
            - { pkg: net/http, desc: every hook call would pay for it }
        html:
          files: ["!$test", "!${config-path}/internal/cli/view/**"]
          deny:
            - { pkg: html/template, desc: every hook call would pay for it }
        test-only:
          files: ["!$test", "!${config-path}/{test,tools,internal/testbed,internal/transcript/transcripttest}/**"]
          deny:
            - { pkg: ckpt/internal/testbed, desc: for tests only }
            - { pkg: ckpt/internal/transcript/transcripttest, desc: for tests only }
            - { pkg: github.com/tiktoken-go, desc: the product estimates tokens }
    errcheck:
      # Output to a terminal has nowhere to report its own failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A table of cases is long without being complex.
      - path: _test\.go
        linters: [funlen]
      # These hold words of many languages.
      - path: internal/notes/(outline|tracker|phrase)/|internal/session/scope/cues\.go
        linters: [misspell]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [ckpt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
