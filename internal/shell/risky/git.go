package risky

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/shell"
)

func (s *scanner) git(rest shell.Args) {
	command := rest.AfterOptions("-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	for _, dir := range rest[:len(rest)-len(command)].Values("-C --work-tree") {
		s.enter(dir)
	}
	verb, rest := command.First(), command.From(1)
	s.matchPatterns(append(shell.Args{"git"}, command...))
	switch {
	case rest.First() == "-h":
	case verb == "submodule" && rest.AfterOptions("").First() == "foreach":
		s.inSubmodules = true
		s.child(strings.Join(rest.AfterOptions("")[1:].AfterOptions(""), " "))
	case verb == "worktree" && rest.First() == "remove" && rest.Has("-f --force"):
		effect := s.effect(RemovesTree, rest[1:].Operands("")...)
		effect.Names = rest[1:].Operands("")
		s.report("git worktree remove --force", effect)
	case verb == "checkout" || verb == "switch":
		s.checkout(verb, rest)
	case verb == "stash":
		s.stash(rest)
	case verb == "add":
		// What is added and then reset is deleted.
		s.added = append(s.added, s.pathspecs(Cleans, rest.Operands("")))
	default:
		s.gitFiles(verb, rest)
		s.gitHistory(verb, rest)
	}
}

// gitFiles judges the commands that discard files or edits.
func (s *scanner) gitFiles(verb string, rest shell.Args) {
	switch {
	case verb == "reset" && rest.Has("--hard --merge"):
		s.report("git reset --hard", append(s.added, s.movesHead("reset"))...)
	case verb == "clean" && !dropValues(rest, "-e").Has("-n --dry-run"):
		paths := rest.Operands("-e --exclude")
		if len(paths) == 0 {
			paths = shell.Args{"."}
		}
		options, untracked, ignored := dropValues(rest, "-e"), s.pathspecs(Cleans, paths), s.pathspecs(CleansIgnored, paths)
		if !options.Has("-X") {
			s.report("git clean", untracked)
		}
		if options.Has("-x -X") {
			s.report("git clean", ignored)
		}
		if forces(options) > 1 {
			s.report("git clean", s.pathspecs(CleansRepositories, paths))
		}
	case verb == "restore" && (!rest.Has("-S --staged") || rest.Has("-W --worktree")):
		effect := s.pathspecs(Reverts, rest.Operands("-s --source"))
		if effect.From = rest.Values("-s --source").First(); effect.From == "" && rest.Has("-S --staged") {
			effect.From = "HEAD"
		}
		s.report("git restore", effect)
	case verb == "checkout-index" && rest.Has("-f --force"):
		s.report("git checkout-index --force", s.wholeTree(Reverts))
	case verb == "apply" && rest.Has("-R --reverse") && !rest.Any("--check --stat --cached"):
		s.report("git apply --reverse", s.toHead())
	case shell.Among(verb, "merge cherry-pick revert am") && rest.Any("--abort --skip"):
		s.report("git "+verb+" --abort", s.toHead())
	case verb == "rebase" && rest.Any("--abort --skip"):
		s.report("git rebase", s.movesHead("rebase"))
	case verb == "rm" && !rest.Has("-n --cached"):
		if effect := s.pathspecs(Removes, rest.Operands("")); rest.Has("-r -f --force") {
			s.report("git rm", effect)
		} else {
			s.aside = append(s.aside, effect)
		}
	case verb == "submodule" && rest.Any("deinit update") && rest.Has("-f --force"):
		s.inSubmodules = true
		s.report("git submodule --force", s.wholeTree(Overwrites))
	case verb == "read-tree" && rest.Has("--reset") && rest.Has("-u"):
		effect := s.wholeTree(Reverts)
		effect.From = rest.Operands("").First()
		s.report("git read-tree --reset", effect)
	}
}

// gitHistory judges the commands that discard commits.
func (s *scanner) gitHistory(verb string, rest shell.Args) {
	switch {
	case verb == "rebase" && !rest.Any("--show-current-patch --edit-todo --abort --skip"):
		s.report("git rebase", s.wholeTree(Rewrites))
	case verb == "pull" && rest.Has("-r --rebase") && !rest.Any("--rebase=false"):
		s.report("git pull --rebase", s.wholeTree(Rewrites))
	case verb == "push" && forcesPush(dropValues(rest, "-o")):
		s.report("git push --force", s.wholeTree(ChangesRemote))
	case verb == "branch" && (rest.Has("-D") || rest.Has("-d --delete") && rest.Has("-f --force")):
		effect := s.wholeTree(DropsBranch)
		if names := rest.Operands(""); !strings.Contains(strings.Join(names, ""), unknown) {
			effect.Names = names
		}
		s.report("git branch -D", effect)
	case verb == "reflog" && shell.Among(rest.First(), "expire delete") && !rest.Has("-n"):
		s.report("git reflog "+rest[0], s.wholeTree(Prunes))
	case verb == "prune" && !rest.Has("-n"), verb == "gc" && rest.Has("--prune"), verb == "repack" && rest.Has("-a") && rest.Has("-d"):
		s.report("git "+verb, s.wholeTree(Prunes))
	case shell.Among(verb, "filter-branch filter-repo") && !rest.Any("--analyze"):
		s.report("git "+verb, s.wholeTree(Prunes), s.wholeTree(Rewrites), s.wholeTree(Removes), s.toHead())
	}
}

func (s *scanner) stash(rest shell.Args) {
	switch verb := rest.First(); {
	case verb == "drop" || verb == "clear":
		effect := s.wholeTree(DropsStash)
		// After one is dropped, the numbers are other entries'.
		number := strings.TrimSuffix(strings.TrimPrefix(cmp.Or(rest[1:].Operands("").First(), "0"), "stash@{"), "}")
		if verb == "drop" && !s.repeats && !s.dropped && strings.Trim(number, "0123456789") == "" && len(s.stashed) == 0 {
			effect.Names = shell.Args{number}
		}
		s.dropped = true
		s.report("git stash "+verb, append(s.stashed, effect)...)
	case verb == "" || shell.IsOption(verb) || shell.Among(verb, "push save"):
		// No snapshot can have the entry that this makes, but it has the files.
		if s.stashed = slices.Concat(s.stashed, s.added, []Effect{s.toHead()}); rest.Has("-u -a --include-untracked --all") {
			s.stashed = append(s.stashed, s.wholeTree(Cleans))
		}
	}
}

func (s *scanner) checkout(verb string, rest shell.Args) {
	const valued = "-b -B -c -C --orphan --conflict"
	options, operands := dropValues(rest, "-b -B -c -C"), rest.Operands(valued)
	switch {
	case verb == "checkout" && s.checksOutFiles(rest):
		from := ""
		if i := slices.Index(rest, "--"); i >= 0 {
			from, operands = rest[:i].Operands(valued).First(), rest[i+1:]
		} else if len(operands) > 1 && !s.isFile(operands[0]) {
			from, operands = operands[0], operands[1:]
		}
		effect := s.pathspecs(Reverts, operands)
		effect.From = from
		s.report("git checkout --", effect)
	case options.Has("-f --force --discard-changes") && verb == "switch":
		s.report("git switch --discard-changes", s.movesHead("checkout"))
	case options.Has("-f --force") && !options.Any("--force-create"):
		s.report("git checkout --force", s.movesHead("checkout"))
	}
	if names := rest.Values("-B -C --force-create"); len(names) > 0 {
		branch := s.wholeTree(DropsBranch)
		branch.Names = names
		s.report("git "+verb+" over a branch", s.movesHead("checkout"), branch)
	}
}

// checksOutFiles tells a checkout that overwrites files from one that changes the branch.
func (s *scanner) checksOutFiles(rest shell.Args) bool {
	if i := slices.Index(rest, "--"); i >= 0 && i < len(rest)-1 || rest.Any("-p --patch --ours --theirs") {
		return true
	}
	operands := rest.Operands("-b -B --orphan --conflict")
	if len(operands) != 1 {
		return len(operands) > 1
	}
	return !dropValues(rest, "-b -B").Has("-b -B --orphan --detach") && s.isFile(operands[0])
}

// isFile tells a file from a branch, which only the disk can.
func (s *scanner) isFile(word string) bool {
	return strings.ContainsAny(word, "*?:"+unknown) || word == "." || s.exists != nil && s.exists(s.resolve(word))
}

// pathspecs is effect for git's operands. It does not follow their patterns, and none is the whole tree.
func (s *scanner) pathspecs(action Action, operands shell.Args) Effect {
	if len(operands) == 0 || strings.ContainsAny(strings.Join(operands, ""), "*?:"+unknown) {
		return s.wholeTree(action)
	}
	return s.effect(action, operands...)
}

func (s *scanner) toHead() Effect {
	effect := s.wholeTree(Reverts)
	effect.From = "HEAD"
	return effect
}

func (s *scanner) movesHead(logged string) Effect {
	effect := s.toHead()
	effect.Logged = logged
	return effect
}

func forces(options shell.Args) (count int) {
	for _, word := range options {
		if word == "--force" {
			count++
		} else if shell.IsOption(word) && word[1] != '-' {
			count += strings.Count(word, "f")
		}
	}
	return count
}

// dropValues cuts joined values off short options, so that -bfix is not read as holding -f.
func dropValues(rest shell.Args, valued string) shell.Args {
	rest = slices.Clone(rest)
	for i, word := range rest {
		if shell.IsOption(word) && shell.Among(word[:2], valued) {
			rest[i] = word[:2]
		}
	}
	return rest
}

func forcesPush(rest shell.Args) bool {
	forced := func(refspec string) bool { return strings.HasPrefix(refspec, "+") || strings.HasPrefix(refspec, ":") }
	return !rest.Has("-n") &&
		(rest.Has("-f -d --force --force-with-lease --delete --mirror --prune") || slices.ContainsFunc(rest, forced))
}
