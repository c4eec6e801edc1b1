package install

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"ckpt/internal/harness"
)

const (
	hookProgram   = "ckpt-hook"
	serverProgram = "ckpt"

	// A missing or crashed program must not fail the hook: Gemini CLI drops the prompt at any exit
	// status above 1, Claude Code and Codex block at 2, and Copilot CLI denies the tool at 1.
	posixGuard      = " || true"
	cmdGuard        = " || exit 0"
	powerShellGuard = "; exit 0"
	powerShellCall  = "& "
)

// Invocation is a program with its arguments.
type Invocation struct {
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
}

// Store returns the folder given as --home, or "" if the default store is used.
func (i Invocation) Store() string {
	if at := slices.Index(i.Args, "--home"); at >= 0 && at+1 < len(i.Args) {
		return i.Args[at+1]
	}
	return ""
}

func (i Invocation) words() []string { return append([]string{i.Command}, i.Args...) }

func (i Invocation) runs(program string) bool {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(i.Command, `\`, "/")), ".exe") == program
}

func (o Options) program(name string) string {
	if o.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(o.Bin, name)
}

func (o Options) invoke(program string, site harness.Site, args ...string) Invocation {
	return Invocation{o.program(program), slices.Concat(args, []string{"--agent", site.Agent}, o.Flags())}
}

// hookHandler has no timeout yet.
func (o Options) hookHandler(site harness.Site) handler {
	hook := o.invoke(hookProgram, site)
	if o.GOOS == "windows" && site.Hooks.Windows == harness.NoShell {
		return handler{Type: "command", Command: hook.Command, Args: hook.Args}
	}
	return handler{Type: "command", Command: o.hookLine(hook, site)}
}

// hookLine is what the client gives to its shell.
func (o Options) hookLine(hook Invocation, site harness.Site) string {
	words := hook.words()
	switch windows := o.GOOS == "windows"; {
	case windows && site.Hooks.Windows == harness.PowerShell:
		return powerShellCall + quote(words, `'`, replaceQuotes(func(mark string) (string, string) { return mark, mark + mark })) + powerShellGuard
	case windows && site.Hooks.Windows == harness.Cmd:
		return quote(words, `"`, strings.NewReplacer()) + cmdGuard
	}
	// Clients expand $NAME in their settings even inside quotes, so no name may follow a dollar sign.
	return quote(words, `'`, strings.NewReplacer(`'`, `'\''`, `$`, `'\$'`)) + posixGuard
}

// replaceQuotes has one replacement for each mark that ends a single-quoted string in PowerShell, as curly ones do too.
func replaceQuotes(pair func(mark string) (from, to string)) *strings.Replacer {
	var pairs []string
	for _, mark := range "'‘’‚‛" {
		from, to := pair(string(mark))
		pairs = append(pairs, from, to)
	}
	return strings.NewReplacer(pairs...)
}

func quote(words []string, mark string, escape *strings.Replacer) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.Trim(word, plain) != "" {
			quoted[i] = mark + escape.Replace(word) + mark
		}
	}
	return strings.Join(quoted, " ")
}

// parseHook recognises a handler that only runs ckpt-hook. One that wraps it in more is the user's own.
func parseHook(one handler, getenv harness.Getenv) (Invocation, bool) {
	if hook := (Invocation{one.Command, one.Args}); one.Args != nil {
		return hook, hook.runs(hookProgram)
	}
	line := one.Command
	if !strings.Contains(line, hookProgram) {
		return Invocation{}, false // Other tools' lines are never expanded.
	}
	if rest, ok := strings.CutPrefix(line, powerShellCall); ok {
		line = replaceQuotes(func(mark string) (string, string) { return mark + mark, `'"` + mark + `"'` }).Replace(strings.TrimSuffix(rest, powerShellGuard))
	}
	words, err := shell.Fields(strings.TrimSuffix(strings.TrimSuffix(line, posixGuard), cmdGuard), getenv)
	if err != nil || len(words) == 0 {
		return Invocation{}, false
	}
	hook := Invocation{words[0], words[1:]}
	return hook, hook.runs(hookProgram)
}
