package risky

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/shell"
)

// unwrap judges the command that a program runs, and reports whether the program is of that kind.
func (s *scanner) unwrap(words shell.Args) bool {
	switch rest := words[1:]; words.Program() {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish":
		s.shell(rest)
	case "su", "runuser":
		s.child(rest.Values("-c --command").First())
	case "pwsh", "powershell", "cmd":
		introduces := func(word string) bool { return shell.Among(strings.ToLower(word), "-c -command /c") }
		s.isolated(func() { s.powerShell(strings.Join(rest[slices.IndexFunc(rest, introduces)+1:], " ")) })
	case "python", "python2", "python3", "py", "php", "ruby", "node":
		if !rest.Any("-c -e -r") { // which give code in another language
			s.run(rest.AfterOptions("-W -X -d"))
		}
	case "xargs", "parallel":
		command := rest.AfterOptions("-a -d -E -I -j -L -n -P -s --arg-file --delimiter --max-procs --max-args")
		s.runOnMany(command, cmp.Or(rest[:len(rest)-len(command)].Values("-I --replace").First(), "{}"), s.listed)
	case "npm", "pnpm", "yarn", "bun":
		s.packageScript(rest)
	default:
		inner, wraps := shell.Unwrap(words)
		if wraps {
			s.isolated(func() {
				for _, dir := range inner.Dirs {
					s.enter(dir)
				}
				if s.run(inner.Command); inner.Script != "" {
					s.script(inner.Script)
				}
			})
		}
		return wraps
	}
	return true
}

// guessWrapper takes a program that is not known for one that may run the rest of its words, as tool
// managers, profilers and secret loaders do.
func (s *scanner) guessWrapper(program string, rest shell.Args) {
	const (
		dangerous = "git rm unlink rimraf find xargs rsync sh bash zsh pwsh npm npx pnpm yarn psql mysql sqlite3 dropdb prisma alembic rails"
		// These have an rm or a find of their own.
		withVerbs = "docker podman docker-compose nerdctl kubectl helm aws gsutil gcloud az mc rclone hdfs cargo conda mamba brew pip uv poetry pipx gh"
	)
	if shell.Among(program, onlyText+" apt apt-get apk dnf yum test [ ls cat type command help tldr whereis") {
		return
	}
	for i, word := range rest {
		if (shell.Among(word, "--run --command") || word == "-c" && !strings.Contains(program, ".")) && strings.Contains(rest.From(i+1).First(), " ") {
			s.child(rest[i+1])
			return
		}
		if shell.Among(rest[i:].Program(), dangerous) && !strings.Contains(word, " ") && (!shell.Among(program, withVerbs) || rest[:i].Any("--")) {
			s.isolated(func() { s.run(rest[i:]) })
			return
		}
	}
}

// child judges a script that another process runs.
func (s *scanner) child(script string) {
	s.isolated(func() { s.script(script) })
}

func (s *scanner) shell(rest shell.Args) {
	options, operands := shell.Invocation(rest)
	switch {
	case options.Has("-n"): // only checks the syntax
	case options.Has("-c"):
		s.isolated(func() {
			for i, word := range operands.From(1) {
				s.Set(strconv.Itoa(i), word)
			}
			s.script(operands.First())
		})
	case len(operands) == 0 || options.Has("-s"):
		s.isolated(func() {
			script := s.input
			s.input = ""
			s.script(script)
		})
	default:
		s.run(operands)
	}
}

// packageScript judges what a JavaScript package manager runs: a program, or a script by its name.
func (s *scanner) packageScript(rest shell.Args) {
	const valued = "-C -F -w --cwd --dir --filter --prefix --workspace"
	command := rest.AfterOptions(valued)
	if command.First() == "workspace" {
		command = command.From(2)
	}
	runs := shell.Among(command.First(), "run run-script exec dlx x")
	if runs {
		command = command[1:].AfterOptions(valued)
	}
	switch {
	case namesMigration(command.First()) && !command.Any("--dry-run --help"):
		s.report("database migration", s.wholeTree(ChangesDatabase))
	case shell.Among(command.First(), "create init"):
		s.scaffold(command.From(1))
	case runs || command.First() != "rm": // which by itself removes a package
		s.run(command)
	}
}
