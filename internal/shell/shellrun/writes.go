package shellrun

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Write is a file that a command line changes.
type Write struct {
	// Path is absolute, or relative to the folder in which the command line started.
	Path    string
	Deleted bool
	// Late says that it changes after the line's last check and commit.
	Late bool

	// steps is how many steps had run.
	steps                         int
	created, followed, afterCheck bool
}

// SurvivesFailure reports whether the file is taken to have changed even though the command line failed.
func (w Write) SurvivesFailure() bool { return w.followed && !w.afterCheck }

func (s *Script) orderWrites() {
	last := -1
	for i, step := range s.Steps {
		if step.Kind.IsCheck() || step.Kind == Commit {
			last = i
		}
	}
	for i := range s.Writes {
		s.Writes[i].Late = last >= 0 && s.Writes[i].steps > last
	}
}

// write notes a change to the file w.Path, as seen from the shell's folder.
func (r *reader) write(w Write) {
	const maxWrites = 200
	s := r.script
	if w.Path == "" || w.Path == "-" {
		return
	}
	switch w.Path = within(r.Dir, w.Path); {
	case isByproduct(w.Path):
		return
	case strings.Contains(w.Path, unknown), r.optional, len(s.Writes) == maxWrites, path.Clean(w.Path) == ".":
		s.MayWrite = s.MayWrite || !IsTemporary(w.Path)
		return
	}
	w.Path, w.steps, w.afterCheck = path.Clean(w.Path), len(s.Steps), r.afterCheck
	if i := slices.IndexFunc(s.Writes, func(earlier Write) bool { return earlier.Path == w.Path }); i >= 0 {
		w.created = s.Writes[i].created
		// A file that the line makes and removes again was only scratch.
		if s.Writes = slices.Delete(s.Writes, i, i+1); w.created && w.Deleted {
			return
		}
	}
	s.Writes = append(s.Writes, w)
}

func (r *reader) redirections(redirects []*syntax.Redirect) {
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob:
			if redirect.N == nil || redirect.N.Value == "1" {
				r.write(Write{Path: r.Value(redirect.Word), created: redirect.Op != syntax.AppOut})
			}
		default:
		}
	}
}

// changes follows a command that moves the shell, or that changes the files it names.
func (r *reader) changes(program string, args []string) {
	each := func(names []string, w Write) {
		for _, w.Path = range names {
			r.write(w)
		}
	}
	switch program {
	case "cd", "pushd", "popd":
		if names := r.operands(args, ""); len(names) == 1 && names[0] != "-" {
			r.Dir = within(r.Dir, names[0])
		} else {
			r.Dir = unknown
		}
	case "rm", "unlink":
		each(r.operands(args, ""), Write{Deleted: true})
	case "touch", "truncate":
		each(r.operands(args, "dtrs"), Write{created: true})
	case "tee":
		if !r.fedByCheck {
			each(r.operands(args, ""), Write{created: !hasFlag(args, 'a')})
		}
	case "mv", "cp":
		r.transfer(args, program == "mv")
	case "sed", "gsed", "perl", "ruby":
		if slices.ContainsFunc(args, isInPlace) {
			each(r.editedInPlace(args), Write{})
		}
	case "gofmt", "gofumpt", "goimports", "prettier", "clang-format", "shfmt":
		if slices.Contains(args, "-w") || slices.Contains(args, "--write") || slices.Contains(args, "-i") && program == "clang-format" {
			each(slices.DeleteFunc(r.operands(args, ""), func(name string) bool { return len(path.Ext(name)) < len(".c") }), Write{})
		}
	case "awk", "gawk":
		if names := r.operands(args, "ivF"); slices.Contains(args, "inplace") && len(names) > 0 {
			each(names[1:], Write{})
		}
	case "git":
		args, dir := gitCommand(args)
		if len(args) > 0 && (args[0] == "mv" || args[0] == "rm") && !hasFlag(args, 'n') && !slices.Contains(args, "--cached") && !slices.Contains(args, "--dry-run") {
			r.Subshell(func() {
				r.Dir = within(r.Dir, r.value(dir))
				r.changes(args[0], args[1:])
			})
		}
	}
}

// operands returns the values of the arguments that are no options. valued lists the options that take the next one.
func (r *reader) operands(args []string, valued string) []string {
	var values []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case len(arg) < 2 || arg[0] != '-':
			values = append(values, r.value(arg))
		case len(arg) == 2 && strings.IndexByte(valued, arg[1]) >= 0:
			i++
		}
	}
	return values
}

// transfer follows mv or cp. The target is taken for a folder if it is written as one, if several files
// go there, or if it lacks the extension that the file has.
func (r *reader) transfer(args []string, moves bool) {
	names := r.operands(args, "")
	if len(names) < 2 {
		return
	}
	target, sources := names[len(names)-1], names[:len(names)-1]
	if slices.Contains(args, "-t") {
		target, sources = names[0]+"/", names[1:]
	}
	for _, source := range sources {
		name, base := target, path.Base(source)
		if len(sources) > 1 || strings.HasSuffix(target, "/") || path.Ext(target) == "." ||
			path.Ext(target) == "" && path.Ext(base) != "" && !strings.HasPrefix(base, path.Base(target)+".") && !IsTemporary(source) {
			name = strings.TrimSuffix(target, "/") + "/" + base
		}
		if moves {
			r.write(Write{Path: source, Deleted: true})
		}
		r.write(Write{Path: name, created: !moves})
	}
}

// isInPlace recognises the option by which sed, perl and ruby edit a file: -i, -i.bak, -Ei, -0pi.
func isInPlace(arg string) bool {
	letters, _, found := strings.Cut(arg, "i")
	return strings.HasPrefix(arg, "--in-place") || found && strings.HasPrefix(letters, "-") && strings.Trim(letters[1:], "07Earnplswuz") == ""
}

// editedInPlace returns the files among the arguments of sed, perl or ruby.
func (r *reader) editedInPlace(args []string) []string {
	var names []string
	scripted := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-i" && i+1 < len(args) && slices.Contains([]string{"", ".bak", ".orig"}, r.value(args[i+1])):
			i++ // BSD's sed takes the backup's suffix as a word of its own.
		case !strings.HasPrefix(arg, "-"):
			names = append(names, r.value(arg))
		case hasPrefix(arg, "--expression=", "--file="):
			scripted = true
		case arg == "-f", arg == "--expression", strings.HasSuffix(arg, "e") && !strings.HasPrefix(arg, "--"):
			scripted = true
			i++
		}
	}
	if !scripted && len(names) > 0 {
		return names[1:]
	}
	return names
}
