package codex

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ckpt/internal/harness/record"
)

const (
	liveDir    = "sessions"
	archiveDir = "archived_sessions"
	uuidLength = 36
)

// stem returns a rollout's name without its extensions.
func stem(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".zst"), ".jsonl")
}

// rolloutID returns the last UUID of a rollout's name, by which other rollouts refer to it.
func rolloutID(path string) string {
	if name := stem(path); strings.HasPrefix(name, "rollout-") && len(name) > uuidLength {
		return name[len(name)-uuidLength:]
	}
	return "main"
}

// relocate follows a rollout that has been compressed, archived or brought back. It returns "" if there is none.
func relocate(path string) (string, error) {
	plain := strings.TrimSuffix(path, ".zst")
	candidates := []string{path, plain, plain + ".zst"}
	if home := homeOf(path); home != "" {
		name := filepath.Base(plain)
		dirs := []string{filepath.Join(home, archiveDir)}
		if day, err := time.Parse("rollout-2006-01-02", name[:min(len(name), len("rollout-2006-01-02"))]); err == nil {
			dirs = append(dirs, dayDir(home, day))
		}
		for _, dir := range dirs {
			candidates = append(candidates, filepath.Join(dir, name), filepath.Join(dir, name+".zst"))
		}
	}
	for _, candidate := range candidates {
		if exists, err := record.Exists(candidate); err != nil {
			return "", err
		} else if exists {
			return candidate, nil
		}
	}
	return "", nil
}

// homeOf returns the Codex home that a rollout is in, or "" if it has been copied out of one.
func homeOf(path string) string {
	dir := filepath.Dir(path)
	if filepath.Base(dir) == archiveDir {
		return filepath.Dir(dir)
	}
	if dir = filepath.Join(dir, "..", "..", ".."); filepath.Base(dir) == liveDir {
		return filepath.Dir(dir)
	}
	return ""
}

func dayDir(home string, day time.Time) string {
	return filepath.Join(home, liveDir, filepath.FromSlash(day.Format("2006/01/02")))
}

// findRollout returns the rollout with the given id in the same home as near, or "". It looks in
// the likely folders first, so that the cost does not grow with the user's history.
func findRollout(near, id string) string {
	if len(id) != uuidLength || strings.Trim(id, "0123456789abcdef-") != "" {
		return ""
	}
	name := "rollout-*" + id + ".jsonl*"
	places := [][2]string{{filepath.Dir(near), name}}
	if home := homeOf(near); home != "" {
		// The id is a version 7 UUID, which starts with its time; the folder has the local date.
		millis, _ := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
		for _, days := range []int{0, -1, 1} {
			places = append(places, [2]string{dayDir(home, time.UnixMilli(millis).UTC().AddDate(0, 0, days)), name})
		}
		places = append(places, [2]string{home, archiveDir + "/" + name}, [2]string{home, liveDir + "/*/*/*/" + name})
	}
	for _, place := range places {
		if found := record.Find(place[0], place[1]); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}
