package snapshot

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/shell/risky"
	"ckpt/internal/worktree"
)

// Guard is what one command may take from one work tree, noted before it runs. It is stored.
type Guard struct {
	Scopes []Scope `json:"scopes,omitempty"`
	// Unsaved lists what is at risk, is not held, and is no build output.
	Unsaved []checkpoint.LeftOut `json:"unsaved,omitempty"`
	Stashes []Stash              `json:"stashes,omitempty"`
	// Branches has the commit of each that is at risk.
	Branches map[string]string `json:"branches,omitempty"`
	// Logged is how many lines HEAD's log had, if the command can move HEAD.
	Logged int `json:"logged,omitempty"`
	// Beyond lists the actions that take no files.
	Beyond []risky.Action `json:"beyond,omitempty"`
	// GitDir is where the work tree's .git leads, if that is a file which may go.
	GitDir string `json:"git_dir,omitempty"`
	// ThreatensObjects says that the command can destroy what snapshots borrow.
	ThreatensObjects bool `json:"-"`
}

// Notable reports whether anything but build output is at risk.
func (g Guard) Notable() bool {
	return len(g.Scopes)+len(g.Unsaved)+len(g.Stashes)+len(g.Branches)+len(g.Beyond) > 0
}

// Scope is a risky.Effect on held files, with paths in the work tree.
type Scope struct {
	Action risky.Action `json:"action"`
	Paths  []Path       `json:"paths"`
	Names  []string     `json:"names,omitempty"`
	Unsure bool         `json:"unsure,omitempty"`
	// From is a tree, "HEAD", or empty for the index.
	From   string `json:"from,omitempty"`
	Logged string `json:"logged,omitempty"`
	// Left, for a rewind, has the object that it put at each path.
	Left []string `json:"left,omitempty"`
}

// rewinds is the action of a rewind or an undo.
const rewinds risky.Action = "rewinds"

// Path is a file's name. It is stored quoted, since JSON would change one that is not UTF-8.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	name, err := strconv.Unquote(string(text))
	*p = Path(name)
	return err
}

// covers returns a test for the files and folders in a scope.
func (s Scope) covers(then Details) func(name string) bool {
	paths, untracked := omissions{}, map[string]bool{}
	for _, one := range s.Paths {
		paths[string(one)] = string(one)
	}
	if s.Action == risky.Cleans {
		untracked = setOf(then.Untracked)
	}
	var globs []string
	for _, name := range s.Names {
		globs = append(globs, "**/"+name)
	}
	return func(name string) bool {
		name = strings.TrimSuffix(name, "/")
		return (s.Action != risky.Cleans || untracked[name]) && (paths["."] != "" || paths.reason(name) != "") && (globs == nil || Matches(globs, name))
	}
}

// NewGuard works out what some effects put at risk in a snapshot that Take has just made. It keeps the
// entries of the stash that they may drop.
func NewGuard(ctx context.Context, r *worktree.Repo, s Snapshot, effects []risky.Effect) (g Guard, err error) {
	for _, effect := range effects {
		switch effect.Action {
		case risky.DropsStash:
			err = guardStashes(ctx, r, &g, effect.Names)
		case risky.DropsBranch:
			err = guardBranches(ctx, r, &g, effect.Names)
		case risky.Prunes:
			g.ThreatensObjects = true
		case risky.Rewrites, risky.ChangesRemote, risky.ChangesDatabase:
			if !slices.Contains(g.Beyond, effect.Action) {
				g.Beyond = append(g.Beyond, effect.Action)
			}
		default:
			guardFiles(ctx, r, &g, s, effect)
		}
		if err != nil {
			break
		}
	}
	slices.SortFunc(g.Unsaved, func(a, b checkpoint.LeftOut) int { return strings.Compare(a.Path, b.Path) })
	g.Unsaved = slices.Compact(g.Unsaved)
	return g, err
}

func guardFiles(ctx context.Context, r *worktree.Repo, g *Guard, s Snapshot, effect risky.Effect) {
	scope := scopeOf(r, s, effect)
	if effect.Action == risky.Reverts && effect.From != "" && effect.From != "HEAD" {
		// The name may come to mean another commit. One that git does not know leaves the index.
		scope.From, _ = r.Git(ctx, "", "rev-parse", "--quiet", "--verify", "--end-of-options", strings.ReplaceAll(effect.From, "\x00", "")+"^{tree}")
	}
	if scope.Logged != "" {
		g.Logged = countLog(ctx, r)
	}
	covers := scope.covers(s.Details)
	held := scope.Action != risky.CleansIgnored && slices.ContainsFunc(s.files, func(f entry) bool { return covers(f.path) })
	if (held || scope.Action == risky.Reverts) && !slices.ContainsFunc(g.Scopes, func(other Scope) bool { return reflect.DeepEqual(scope, other) }) {
		g.Scopes = append(g.Scopes, scope)
	}
	noteUnsaved(r, g, s, scope)
}

func scopeOf(r *worktree.Repo, s Snapshot, effect risky.Effect) Scope {
	scope := Scope{Action: effect.Action, Names: effect.Names, Unsure: effect.Unsure, From: effect.From, Logged: effect.Logged}
	for _, typed := range effect.Paths {
		if name, inside := r.Relative(typed); inside {
			scope.Paths = append(scope.Paths, Path(name))
		}
	}
	if !effect.InSubmodules && effect.Action != risky.CleansRepositories {
		return scope
	}
	nested, covers := Scope{Action: risky.Overwrites, Unsure: true}, Scope{Paths: scope.Paths}.covers(s.Details)
	if effect.Action == risky.CleansRepositories {
		nested.Action = risky.Removes
	}
	for _, dir := range s.found.nested {
		if covers(dir) || effect.InSubmodules {
			nested.Paths = append(nested.Paths, Path(dir))
		}
	}
	return nested
}

// reasonHistory is why a repository's own folder is not held.
const reasonHistory = "git's history"

func noteUnsaved(r *worktree.Repo, g *Guard, s Snapshot, scope Scope) {
	covers := Scope{Paths: scope.Paths, Names: scope.Names}.covers(s.Details)
	note := func(name, reason string) {
		for _, part := range scope.partsOf(name, covers) {
			if !IsOutput(r.Tree, part) && !holdsOnlyWorkTrees(r.Abs(part)) {
				g.Unsaved = append(g.Unsaved, checkpoint.LeftOut{Path: part, Reason: reason})
			}
		}
	}
	deletes := scope.Action == risky.Removes || scope.Action == risky.Overwrites
	for _, one := range s.LeftOut {
		_, tracked := s.Indexed[one.Path]
		if deletes || scope.Action == risky.Cleans && !tracked || scope.Action == risky.Reverts && tracked {
			note(one.Path, one.Reason)
		}
	}
	if deletes || scope.Action == risky.CleansIgnored {
		for _, name := range s.Ignored {
			note(name, "ignored")
		}
	}
	if scope.Action == risky.Removes {
		noteRepositories(r, g, s, scope, covers)
	}
}

// partsOf returns a file or folder if the scope covers it, or else the scope's paths inside it.
func (s Scope) partsOf(name string, covers func(string) bool) (parts []string) {
	if covers(name) {
		return []string{name}
	}
	for _, inner := range s.Paths {
		if worktree.Within(string(inner), name) && s.Names == nil {
			parts = append(parts, string(inner))
		}
	}
	return parts
}

// holdsOnlyWorkTrees tells a linked work tree, which has a guard of its own, or a folder of them.
func holdsOnlyWorkTrees(dir string) bool {
	entries, _ := os.ReadDir(dir) // A file has none.
	return worktree.IsLinkedTree(dir) || len(entries) > 0 && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !entry.IsDir() || !holdsOnlyWorkTrees(filepath.Join(dir, entry.Name()))
	})
}

func noteRepositories(r *worktree.Repo, g *Guard, s Snapshot, scope Scope, covers func(string) bool) {
	inObjects := func(name Path) bool { return worktree.Within(string(name), ".git/objects") }
	g.ThreatensObjects = g.ThreatensObjects || covers(".git/objects") || slices.ContainsFunc(scope.Paths, inObjects)
	if covers(".git") && r.GitDir != r.Abs(".git") {
		g.GitDir = r.GitDir
	}
	for _, dir := range append([]string{"."}, s.found.nested...) {
		name := path.Join(dir, ".git")
		named := !scope.Unsure || slices.Contains(scope.Paths, Path(dir)) && dir != "."
		if named && covers(name) && worktree.GitDirOf(r.Abs(dir)) == filepath.Join(r.Abs(dir), ".git") {
			g.Unsaved = append(g.Unsaved, checkpoint.LeftOut{Path: name + "/", Reason: reasonHistory})
		}
	}
}

// Reaches returns a test for the held files that a guard's command may delete.
func (g Guard) Reaches(s Snapshot) func(name string) bool {
	var tests []func(string) bool
	for _, scope := range g.Scopes {
		if scope.Action != risky.Reverts {
			tests = append(tests, scope.covers(s.Details))
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(tests, func(covers func(string) bool) bool { return covers(name) })
	}
}

// IsReturn reports whether the command was a rewind or an undo.
func (g Guard) IsReturn() bool { return len(g.Scopes) == 1 && g.Scopes[0].Action == rewinds }

// Others returns the changes that are not those which a rewind or an undo made.
func (g Guard) Others(changes []Change) []Change {
	if !g.IsReturn() {
		return changes
	}
	left := g.Scopes[0].left()
	return slices.DeleteFunc(changes, func(change Change) bool {
		id, written := left[change.Path]
		return written && id == change.id
	})
}

func (s Scope) left() map[string]string {
	left := make(map[string]string, len(s.Paths))
	for i, name := range s.Paths {
		left[string(name)] = s.Left[i]
	}
	return left
}

// Guard returns what lets an undo take back a plan that is about to be carried out.
func (p Plan) Guard() Guard {
	scope := Scope{Action: rewinds}
	for _, change := range p.Changes {
		scope.Paths, scope.Left = append(scope.Paths, Path(change.Path)), append(scope.Left, change.id)
	}
	return Guard{Scopes: []Scope{scope}}
}
