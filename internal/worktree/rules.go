package worktree

import (
	"cmp"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
)

// The limits of a snapshot.
const (
	maxTrackedSize = 100 << 20
	// Untracked files and those of nested repositories are read anew for every snapshot.
	maxExtraFiles = 20_000
	maxExtraSize  = 200 << 20
	// maxScanned is the size of the largest settings file that is searched for a secret.
	maxScanned = 32 << 10
)

// The reasons that a file is left out.
const (
	reasonSecret     = "looks like a secret"
	reasonLarge      = "too large"
	reasonTooMuch    = "too much outside git"
	reasonUnreadable = "cannot be read"
	reasonOwn        = "ckpt's own data"
)

// Rules say what a snapshot must not hold, beyond the limits.
type Rules struct {
	// MaxFileSize, unless zero, is the size past which an untracked file is left out.
	MaxFileSize int64
	// Own lists ckpt's own files and folders, which may lie inside the work tree.
	Own []string
	// HasSecret, if set, reports whether the text of a settings file holds a credential.
	HasSecret func(text string) bool
}

// choose returns the files to hold and those to leave out.
func (rules Rules) choose(tree string, found *survey) (held []file, leftOut []checkpoint.LeftOut) {
	leave := func(name, reason string) { leftOut = append(leftOut, checkpoint.LeftOut{Path: name, Reason: reason}) }
	held = found.files
	for _, own := range rules.Own {
		if name, err := filepath.Rel(tree, resolve(own)); err == nil && name != "." && filepath.IsLocal(name) {
			name = filepath.ToSlash(name)
			held = slices.DeleteFunc(held, func(f file) bool { return within(f.path, name) })
			leave(name, reasonOwn)
		}
	}
	sift := func(reason func(file) string) {
		held = slices.DeleteFunc(held, func(f file) bool {
			why := reason(f)
			if why != "" {
				leave(f.path, why)
			}
			return why != ""
		})
	}
	sift(rules.bySize)
	excess := excessGroups(held, max(maxExtraSize, 2*rules.MaxFileSize))
	held = slices.DeleteFunc(held, func(f file) bool { return excess[cmp.Or(f.group, f.path)] })
	for group := range excess {
		leave(group, reasonTooMuch)
	}
	sift(func(f file) string { return rules.byContent(tree, f) })
	slices.SortFunc(leftOut, func(a, b checkpoint.LeftOut) int { return strings.Compare(a.Path, b.Path) })
	return held, leftOut
}

func (rules Rules) bySize(f file) string {
	limit := rules.MaxFileSize
	if f.tracked || limit == 0 {
		limit = max(limit, maxTrackedSize)
	}
	if f.size > limit {
		return reasonLarge
	}
	return ""
}

// excessGroups picks the heaviest folders and files until the rest is within the limits. A folder
// of dependencies that nobody ignored then does not cost the snapshot of the work beside it.
func excessGroups(files []file, limit int64) map[string]bool {
	// A file weighs its size, and at least its share of the limit on their number.
	const leastWeight = maxExtraSize / maxExtraFiles
	var total int64
	weights := map[string]int64{}
	for _, f := range files {
		if f.group != "" || !f.tracked {
			weights[cmp.Or(f.group, f.path)] += max(f.size, leastWeight)
			total += max(f.size, leastWeight)
		}
	}
	heaviestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b)) }
	excess := map[string]bool{}
	for _, group := range slices.SortedFunc(maps.Keys(weights), heaviestFirst) {
		if total <= limit {
			break
		}
		excess[group], total = true, total-weights[group]
	}
	return excess
}

func (rules Rules) byContent(tree string, f file) string {
	if f.mode == modeLink {
		return ""
	}
	name := strings.ToLower(path.Base(f.path))
	if !f.tracked && isSecretName(name) {
		return reasonSecret
	}
	content, err := os.Open(filepath.Join(tree, f.path))
	if err != nil {
		return reasonUnreadable
	}
	defer content.Close()
	if !f.tracked && f.size <= maxScanned && rules.HasSecret != nil && isSettingsName(name) {
		if text, _ := io.ReadAll(io.LimitReader(content, maxScanned)); rules.HasSecret(string(text)) {
			return reasonSecret
		}
	}
	return ""
}
