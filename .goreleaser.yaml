version: 2
project_name: ckpt

before:
  hooks:
    - go run ./tools/manuals build

builds:
  - &program
    id: ckpt
    main: ./cmd/ckpt
    binary: ckpt
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X ckpt/internal/cli.Version={{ .Version }}"]
  - <<: *program
    id: ckpt-hook
    main: ./cmd/ckpt-hook
    binary: ckpt-hook
  - <<: *program
    id: ckpt-watch
    main: ./cmd/ckpt-watch
    binary: ckpt-watch

# An unpacked archive is also a plugin that needs no Go.
archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - install.sh
      - docs/*
      - .claude-plugin/*.json
      - hooks/hooks.json
      - hooks/launch.sh
      - templates/skills/*/SKILL.md
      - { src: build/completions/*, dst: completions }
      - { src: build/man/*, dst: man }

nfpms:
  - formats: [deb]
    maintainer: the ckpt authors
    license: MIT
    section: devel
    description: |-
      Checkpoints and restore briefs for coding agents.
      Each user runs "ckpt install" once to add it to their coding agents.
    recommends: [git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/ckpt/copyright }
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: build/completions/ckpt.bash, dst: /usr/share/bash-completion/completions/ckpt }
      - { src: build/completions/ckpt.zsh, dst: /usr/share/zsh/vendor-completions/_ckpt }
      - { src: build/completions/ckpt.fish, dst: /usr/share/fish/vendor_completions.d/ckpt.fish }

checksum:
  name_template: checksums.txt

# Nothing is published from here: the packages are left in dist/.
release:
  disable: true

snapshot:
  version_template: "{{ incpatch .Version }}-{{ .ShortCommit }}"
