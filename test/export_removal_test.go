package test

import (
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/testbed"
)

func jsonExports(h *testbed.Home) (paths []string, text string) {
	paths, _ = filepath.Glob(h.Path(".ai/memory/checkpoints/*"))
	for _, path := range paths {
		text += h.Read(path)
	}
	return paths, text
}

func TestAutomaticExportsArePrunedWithTheirCheckpoints(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Configure("export: {auto: [json]}")
	s := workedSession(h, "claude")
	for _, name := range []string{"ash", "birch", "cedar", "elm"} {
		storeUser{h}.turn(s, "Add the "+name+" report.", name+".go")
	}
	paths, _ := jsonExports(h)
	for _, path := range paths[:2] {
		h.Write(path, strings.Replace(h.Read(path), "{", `{"mine":1,`, 1))
	}
	h.With("CKPT_QUOTA_PER_SESSION=1").Ckpt("prune")
	if left, text := jsonExports(h); len(paths) != 5 || len(left) != 3 || strings.Count(text, `"mine"`) != 2 {
		t.Errorf("want the two edited files and the latest of %q, have %q", paths, left)
	}
}

func TestForgettingReachesAutomaticExports(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Configure("export: {auto: [json, whats-next, learnings]}")
	note := remember(h, "Deploy from the zeppelin branch")
	h.Ckpt("save", "--decision", queueLine)
	mistake := testbed.JSON[checkpoint.Meta](h, "save", "--decision", "Drop the giraffe table")
	h.Ckpt("save", "--next", "Write the docs")
	h.Ckpt("forget", mistake.ID)
	h.Ckpt("forget", "--line", "walrus")
	h.Ckpt("forget", note.ID)
	paths, text := jsonExports(h)
	testbed.Lacks(t, text+h.Read("whats-next.md")+h.Read(".ai/memory/accumulated-learnings.md"), "giraffe", "walrus", "zeppelin")
	testbed.Has(t, h.Read("whats-next.md"), "Write the docs")
	h.Ckpt("forget", mistake.Session)
	if left := h.Git("status", "--porcelain", "--untracked-files=all"); len(paths) != 2 || left != "?? .ai/memory/accumulated-learnings.md" {
		t.Errorf("%q were left by one checkpoint, and %q by all", paths, left)
	}
}

func TestAnExportMadeByHandOutlivesItsCheckpoint(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	saved := testbed.JSON[checkpoint.Meta](h, "save", "--decision", queueLine)
	h.Ckpt("export", "--format", "json", "--write")
	h.Ckpt("forget", saved.ID)
	_, text := jsonExports(h)
	testbed.Has(t, text, queueLine)
}
