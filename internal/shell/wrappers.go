package shell

import (
	"slices"
	"strings"
)

// wrapper describes a program that runs the rest of its command line.
type wrapper struct {
	programs string
	// verbs, if any, are the subcommands that do so.
	verbs string
	// valued are the options that take a value, and chdir those of them that name a folder to run in.
	valued, chdir string
	// skip counts the operands that come before the command.
	skip int
	// joins says that the words are joined and given to a shell.
	joins bool
	// provides says that the command needs it: for its tools, its variables, or the machine to run on.
	provides bool
}

const containerOptions = "-e --env --env-file -u --user -w --workdir -v --volume -p --publish -f --file -c --container " +
	"-n --namespace --context --name --network --entrypoint --platform --profile --project-name --mount --index"

var wrappers = [...]wrapper{
	{programs: "sudo doas", valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir", chdir: "-D --chdir"},
	{programs: "env", valued: "-u -C --unset --chdir", chdir: "-C --chdir"},
	{programs: "command builtin nohup setsid busybox noglob caffeinate unbuffer chronic"},
	{programs: "exec", valued: "-a"},
	{programs: "time", valued: "-f -o --format --output"},
	{programs: "nice ionice", valued: "-n -c --adjustment --class"},
	{programs: "stdbuf", valued: "-i -o -e"},
	{programs: "timeout gtimeout", valued: "-k -s --kill-after --signal", skip: 1},
	{programs: "flock", valued: "-w -E --timeout", skip: 1},
	{programs: "watch", valued: "-n --interval", joins: true, provides: true},
	{programs: "ssh", valued: "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W", skip: 1, joins: true, provides: true},
	{programs: "npx bunx pnpx uvx dotenv cross-env", valued: "-p -e --package --from --with", provides: true},
	{programs: "direnv", verbs: "exec", skip: 1, provides: true},
	{programs: "bundle uv poetry pipenv pdm hatch pipx conda", verbs: "exec run", valued: "-n --with --project --directory --env-file", chdir: "--directory", provides: true},
	{programs: "docker podman docker-compose kubectl", verbs: "exec run", valued: containerOptions, skip: 1, provides: true},
}

// Inner is what a wrapper runs: a command, or else a script for a shell.
type Inner struct {
	Command Args
	Script  string
	// Dirs are the folders that it changes to first, in turn.
	Dirs Args
	// Alone says that the command would do the same without the wrapper.
	Alone bool
}

// Unwrap returns what a command runs, and whether it is a wrapper. That may be nothing.
func Unwrap(words Args) (Inner, bool) {
	program := words.Program()
	i := slices.IndexFunc(wrappers[:], func(w wrapper) bool { return Among(program, w.programs) })
	if i < 0 {
		return Inner{}, false
	}
	w, rest := wrappers[i], words[1:]
	command := rest.AfterOptions(w.valued)
	if w.verbs != "" {
		if Among(command.First(), "compose container") {
			command = command[1:].AfterOptions(w.valued)
		}
		if !Among(command.First(), w.verbs) {
			return Inner{}, false
		}
		command = command[1:].AfterOptions(w.valued)
	}
	if program == "command" && Among(rest.First(), "-v -V") {
		return Inner{}, false
	}
	inner := Inner{Dirs: rest[:len(rest)-len(command)].Values(w.chdir)}
	inner.Alone = !w.provides && len(inner.Dirs) == 0
	if command = command.From(w.skip); command.First() == "-c" && len(command) == 2 { // as in flock FILE -c SCRIPT
		inner.Script = command[1]
		return inner, true
	}
	command = command.AfterOptions(w.valued)
	for strings.Contains(command.First(), "=") && !w.joins {
		command = command[1:]
	}
	if w.joins || len(command) == 1 && program == "env" && strings.Contains(command[0], " ") { // as in env -S 'rm -r x'
		inner.Script = strings.Join(command, " ")
	} else {
		inner.Command = command
	}
	return inner, true
}
