package shellrun

import (
	"path"
	"slices"
	"strings"
)

// mayWrite reports whether a simple command, with input as its here-document, may change source files that it does not name.
func mayWrite(command string, args []string, input string, kind Kind) bool {
	program := path.Base(command)
	switch strings.TrimRight(program, "0123456789.") {
	case "git":
		return gitMayWrite(args)
	case "gh":
		return slices.Contains(args, "checkout")
	case "xargs", "find":
		return slices.Contains(args, "-delete") || startsWriter(program, args)
	case "patch", "apply_patch", "rsync", "unzip", "sd", "ed", "ex", "rename":
		return !slices.Contains(args, "--dry-run")
	case "tar":
		return len(args) > 0 && strings.Contains(args[0], "x")
	case "rm", "mv", "cp", "touch", "chmod", "curl":
		return false
	}
	if kind == Lookup {
		return false
	}
	if slices.ContainsFunc(args, asksToRewrite) {
		return true
	}
	// A runner such as npx or uv comes before the program that matters.
	const runnerWords = 3
	words := append([]string{program}, args...)
	for i, word := range words[:min(len(words), runnerWords+1)] {
		switch {
		case rewrites(path.Base(word), words[i+1:]):
			return true
		case isInterpreter(word) && !kind.IsCheck() && !slices.Contains(args, "-m"):
			return scriptMayWrite(words[i+1:], input)
		}
	}
	return !kind.IsCheck() && isScriptFile(command)
}

// startsWriter reports whether the command that xargs or find runs changes files.
func startsWriter(program string, args []string) bool {
	if program == "find" {
		args = args[slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-exec") })+1:]
	}
	for i, arg := range args {
		if arg == "rm" || arg == "mv" || arg == "cp" || asksToRewrite(arg) || rewrites(arg, args[i+1:]) ||
			(arg == "sed" || arg == "perl") && slices.ContainsFunc(args[i:], isInPlace) {
			return true
		}
	}
	return false
}

func gitMayWrite(args []string) bool {
	if args, _ = gitCommand(args); len(args) == 0 || slices.Contains(args, "--check") || slices.Contains(args, "--dry-run") {
		return false
	}
	switch args[0] {
	case "checkout", "switch":
		// A new branch with no start point leaves the files as they are.
		return len(args) != 3 || !slices.Contains([]string{"-b", "-B", "-c", "-C"}, args[1])
	case "stash":
		return len(args) == 1 || !slices.Contains([]string{"list", "show", "drop", "clear"}, args[1])
	case "reset":
		return slices.Contains(args, "--hard") || slices.Contains(args, "--merge") || slices.Contains(args, "--keep")
	case "restore":
		return !slices.Contains(args, "--staged") || slices.Contains(args, "--worktree")
	case "clean":
		return !hasFlag(args, 'n')
	case "apply", "am", "pull", "merge", "rebase", "cherry-pick", "revert":
		return true
	}
	return false
}

func asksToRewrite(arg string) bool {
	switch arg {
	case "--fix", "--write", "--apply", "--autocorrect", "--auto-correct", "--in-place", "--update-snapshots", "--updateSnapshot", "-update":
		return true
	}
	return false
}

// rewrites recognises a formatter or a generator, by the name of its program or task, that is not only asked to check.
func rewrites(name string, args []string) bool {
	if slices.ContainsFunc(args, func(arg string) bool { return hasPrefix(arg, "--check", "--diff", "--dry-run", "--verify-no-changes") }) {
		return false
	}
	switch name {
	case "gofmt", "gofumpt", "goimports", "prettier", "shfmt":
		return hasFlag(args, 'w')
	case "clang-format", "autopep8", "yapf", "yq":
		return hasFlag(args, 'i')
	case "black", "isort", "rustfmt", "swiftformat", "php-cs-fixer", "spotlessApply", "jscodeshift", "tidy", "pre-commit":
		return true
	}
	found := false
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == ':' || r == '-' }) {
		switch part {
		case "check":
			return false
		case "fmt", "format", "fix", "generate", "codegen", "codemod":
			found = name[0] != '-'
		}
	}
	return found
}

func isInterpreter(word string) bool {
	switch strings.TrimRight(path.Base(word), "0123456789.") {
	case "python", "node", "ruby", "perl", "php", "tsx", "ts-node", "bun", "deno", "bash", "sh", "zsh":
		return true
	}
	return false
}

// scriptMayWrite reads a script that is given in the command line. One in a file may do anything.
func scriptMayWrite(args []string, input string) bool {
	if !slices.Contains(args, "-c") && !slices.Contains(args, "-e") && input == "" {
		return slices.ContainsFunc(args, isScriptFile)
	}
	text := strings.ToLower(strings.Join(args, " ") + input)
	return contains(text, "write", `'w'`, `"w"`, `'a'`, `"a"`, "dump(", ".save", "to_csv", "inplace", "rename", "unlink", "remove", "rmsync", "rmtree",
		"shutil", "copyfile", "appendfile", "put_contents", "subprocess", "system(", "child_process", "sed -i", "rm ", "mv ")
}

func isScriptFile(word string) bool {
	switch path.Ext(strings.Trim(word, `"'`)) {
	case ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".sh":
		return true
	}
	return false
}
