package shellrun

import (
	"path"
	"slices"
	"strings"

	"ckpt/internal/shell"
)

// unwrap drops assignments and the programs that only start another.
func unwrap(words []string) []string {
	for len(words) > 0 {
		if strings.Contains(words[0], "=") {
			words = words[1:]
		} else if inner, wraps := shell.Unwrap(words); wraps && inner.Alone && inner.Script == "" {
			words = inner.Command
		} else {
			return words
		}
	}
	return nil
}

func isLookup(program string) bool {
	switch program {
	case "", ":", "[", "awk", "cat", "cd", "cmp", "command", "cut", "date", "diff", "du", "echo", "export", "fd", "file", "find", "grep", "head",
		"jq", "less", "ls", "lsof", "mkdir", "nl", "pgrep", "printf", "ps", "pwd", "rg", "sed", "set", "sleep", "sort", "source", "stat", "tail",
		"tee", "test", "tr", "tree", "true", "type", "uniq", "wc", "which", "xargs":
		return true
	}
	return false
}

func classify(program string, args []string) Kind {
	switch {
	case isLookup(program), slices.ContainsFunc(args, func(a string) bool { return a == "--help" || a == "--version" || a == "version" }):
		return Lookup
	case program == "git":
		return classifyGit(args)
	case program == "node" && slices.Contains(args, "--test"):
		return Test
	case shell.Among(program, "cp mv rm touch chmod curl gh"):
		return Other
	}
	// The purpose is named by the program, or by one of the first words that a runner is given.
	const runnerWords = 4
	kind, seen := purpose(program), 0
	for _, arg := range args {
		if kind != Other || seen == runnerWords || arg == "install" || arg == "add" || arg == "-c" || arg == "-e" {
			break
		}
		if arg != "" && arg[0] != '-' {
			kind, seen = purpose(path.Base(arg)), seen+1
		}
	}
	if kind.IsCheck() && runsNothing(program, args) {
		return Other
	}
	if kind == Other && buildsByDefault(program, args, seen) {
		return Build
	}
	return kind
}

// runsNothing recognises the options with which a runner only lists, plans or compiles its checks.
func runsNothing(program string, args []string) bool {
	return program == "make" && hasFlag(args, 'n') || slices.ContainsFunc(args, func(arg string) bool {
		name := strings.ToLower(strings.ReplaceAll(arg, "-", ""))
		return strings.HasPrefix(arg, "-") && (name == "co" || strings.HasPrefix(name, "list") && !strings.HasPrefix(name, "listdiff") ||
			hasPrefix(name, "collectonly", "norun", "dryrun", "dskiptests", "dmaven.test.skip"))
	})
}

// buildsByDefault recognises a build whose task is not named for it.
func buildsByDefault(program string, args []string, tasks int) bool {
	switch program {
	case "make":
		return tasks == 0 || slices.Contains(args, "all")
	case "mvn", "mvnw":
		return slices.Contains(args, "package") || slices.Contains(args, "install")
	}
	return false
}

// gitCommand drops the options that come before git's subcommand, and returns the folder that they name.
func gitCommand(args []string) (rest []string, dir string) {
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			dir = args[1]
		}
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	return args, dir
}

func classifyGit(args []string) Kind {
	args, _ = gitCommand(args)
	if len(args) == 0 || slices.Contains(args, "--dry-run") {
		return Lookup
	}
	switch args[0] {
	case "commit":
		return Commit
	case "push":
		return Push
	case "merge", "rebase", "pull", "cherry-pick":
		return Other
	}
	return Lookup
}

// purpose reads the name of a program, a script or a task, such as "test:ci" or "run_tests.sh".
func purpose(name string) Kind {
	switch name {
	case "pytest", "jest", "vitest", "mocha", "rspec", "phpunit", "tox", "nox", "ctest", "unittest", "nextest", "bats", "verify":
		return Test
	case "eslint", "ruff", "flake8", "pylint", "mypy", "pyright", "clippy", "vet", "staticcheck", "shellcheck", "rubocop", "biome", "typecheck", "tsc":
		return Lint
	case "xcodebuild", "msbuild", "compile", "gcc", "clang", "javac", "rustc", "ninja":
		return Build
	}
	// Gradle joins a task's words in camel case, as in "testDebugUnitTest".
	if task := name[strings.LastIndexByte(name, ':')+1:]; strings.HasSuffix(task, "Test") && task[0] >= 'a' {
		return Test
	} else if strings.HasPrefix(task, "assemble") {
		return Build
	}
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == ':' || r == '-' || r == '_' || r == '.' }) {
		switch part {
		case "test", "tests":
			return Test
		case "lint", "check":
			return Lint
		case "build":
			return Build
		}
	}
	return Other
}

// shellScript returns the script of a command such as "bash -lc 'make test'", and the shell's options.
func shellScript(words []string) (script string, options []string, found bool) {
	if !shell.Among(path.Base(words[0]), "sh bash zsh") {
		return "", nil, false
	}
	options, operands := shell.Invocation(words[1:])
	if len(operands) == 1 && hasFlag(options, 'c') {
		script = operands[0]
	}
	if len(script) < 2 || script[0] != script[len(script)-1] || script[0] != '\'' && script[0] != '"' {
		return "", nil, false
	}
	return script[1 : len(script)-1], options, true
}

// hasFlag reports whether a one-letter option is among the words, alone or joined with others.
func hasFlag(words []string, letter byte) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return len(word) > 1 && word[0] == '-' && word[1] != '-' && strings.IndexByte(word, letter) > 0
	})
}
