#!/bin/sh
# Puts ckpt, ckpt-hook and ckpt-watch in $PREFIX/bin (default ~/.local/bin) and runs `ckpt install`.
# In a release archive it copies them; in a source tree it builds them with Go.
#
#   ./install.sh [--programs-only | flags of ckpt install, such as --agent codex]
set -eu

programs="ckpt-hook ckpt-watch ckpt"
source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
prefix=${PREFIX:-$HOME/.local}

fail() {
	echo "install.sh: $1" >&2
	exit 1
}

for flag; do
	case $flag in
	-h | --help) exec sed -n '2,5s/^# \{0,1\}//p' "$0" ;;
	--dry-run) fail "--dry-run needs the programs: run ./install.sh --programs-only, then ckpt install --dry-run" ;;
	esac
done

exe=
case $(uname -s) in MINGW* | MSYS* | CYGWIN*) exe=.exe ;; esac

if [ -f "$source/go.mod" ]; then
	command -v go >/dev/null || fail "Go is not on PATH; install it from https://go.dev/dl, or use a release archive"
else
	for name in $programs; do
		[ -f "$source/$name$exe" ] || fail "$source/$name$exe is missing; unpack the whole release archive"
	done
fi

mkdir -p -- "$prefix/bin" && [ -w "$prefix/bin" ] || fail "cannot write to $prefix/bin; set PREFIX to a folder of yours"
prefix=$(CDPATH='' cd -- "$prefix" && pwd)
bin=$prefix/bin

# The programs are staged on the same file system and renamed into place: one that is running keeps
# its old file, and a hook that starts meanwhile never finds half of one.
stage=$(mktemp -d "$bin/.ckpt-XXXXXX")
trap 'rm -rf "$stage"' EXIT
trap 'exit 1' HUP INT TERM

if [ -f "$source/go.mod" ]; then
	version=dev
	[ ! -e "$source/.git" ] || version=$(git -C "$source" describe --tags --always --dirty 2>/dev/null) || version=dev
	echo "Building ckpt $version ..."
	CGO_ENABLED=0 go build -C "$source" -buildvcs=false -trimpath \
		-ldflags "-s -w -X ckpt/internal/cli.Version=${version#v}" -o "$stage/" ./cmd/... ||
		fail "the build failed; nothing was installed"
else
	for name in $programs; do
		cp "$source/$name$exe" "$stage/"
		chmod 755 "$stage/$name$exe"
	done
fi
if ! "$stage/ckpt$exe" --version >/dev/null; then
	if [ "$(uname -s)" = Darwin ] && xattr -p com.apple.quarantine "$source/ckpt" >/dev/null 2>&1; then
		fail "Gatekeeper blocks programs that a browser downloaded; if you trust these, run xattr -dr com.apple.quarantine . in $source and try again"
	fi
	fail "these programs do not run here; get the archive for $(uname -sm)"
fi

for name in $programs; do
	# Windows cannot replace a running program, but can move it aside.
	[ -z "$exe" ] || [ ! -e "$bin/$name$exe" ] || mv -f "$bin/$name$exe" "$bin/$name.old"
	mv -f "$stage/$name$exe" "$bin/$name$exe"
done
echo "Installed ckpt, ckpt-hook and ckpt-watch in $bin"

# share FILE FOLDER NAME copies a file that only release archives have.
share() {
	[ -f "$1" ] || return 0
	mkdir -p "$prefix/share/$2"
	cp "$1" "$prefix/share/$2/$3"
}
for page in "$source"/man/*.1; do
	share "$page" man/man1 "${page##*/}"
done
share "$source/completions/ckpt.bash" bash-completion/completions ckpt
share "$source/completions/ckpt.zsh" zsh/site-functions _ckpt
share "$source/completions/ckpt.fish" fish/vendor_completions.d ckpt.fish

case :$PATH: in
*:"$bin":*) ;;
*) echo "Add $bin to your PATH to run ckpt by name. The hooks work without that." ;;
esac

[ "${1:-}" = --programs-only ] || "$bin/ckpt$exe" install "$@"
