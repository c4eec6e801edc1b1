package snapshot

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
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
	reasonOtherTree  = "another work tree"
)

// Rules say what a snapshot must not hold, beyond the limits.
type Rules struct {
	// MaxFileSize, unless zero, is the size past which an untracked file is left out.
	MaxFileSize int64
	// Own lists ckpt's own files and folders, which may lie inside the work tree.
	Own []string
	// HasSecret, if set, reports whether the text of a settings file holds a credential.
	HasSecret func(text string) bool
	// Keep says that the snapshot is to be kept, and not only compared.
	Keep bool
}

// choose returns the files to hold and those to leave out.
func (rules Rules) choose(tree string, found *survey) (held []file, leftOut []checkpoint.LeftOut) {
	leave := func(name, reason string) { leftOut = append(leftOut, checkpoint.LeftOut{Path: name, Reason: reason}) }
	held, leftOut = found.files, found.leftOut
	for _, own := range rules.Own {
		if name, err := filepath.Rel(tree, worktree.Resolve(own)); err == nil && name != "." && filepath.IsLocal(name) {
			name = filepath.ToSlash(name)
			held = slices.DeleteFunc(held, func(f file) bool { return worktree.Within(f.path, name) })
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
	sift(func(f file) string {
		if !f.tracked && f.mode != objects.ModeLink && isSecretName(strings.ToLower(path.Base(f.path))) {
			return reasonSecret
		}
		return ""
	})
	parts := excess(held, max(maxExtraSize, 2*rules.MaxFileSize))
	for _, part := range parts {
		leave(part, reasonTooMuch)
	}
	gone := covering(parts)
	return slices.DeleteFunc(held, func(f file) bool { return gone.reason(f.path) != "" }), leftOut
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

// byContent judges a file by the result of reading it.
func (rules Rules) byContent(f file, content []byte, err error) string {
	if err != nil {
		return reasonUnreadable
	}
	scanned := !f.tracked && f.mode != objects.ModeLink && len(content) <= maxScanned && isSettingsName(strings.ToLower(path.Base(f.path)))
	if scanned && rules.HasSecret != nil && rules.HasSecret(string(content)) {
		return reasonSecret
	}
	return ""
}
