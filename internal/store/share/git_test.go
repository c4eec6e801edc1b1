package share

import (
	"os"
	"path/filepath"
	"testing"

	"ckpt/internal/testbed/expect"
)

func TestFilesOfARemoteAreNeverRun(t *testing.T) {
	t.Parallel()
	m := newMachine(t, "desk", newTarget(t, "git"), "")
	home := filepath.Dir(m.Place.Tree)
	ran := filepath.Join(home, "ran")
	m.git("init", "--quiet")
	expect.OK(t, os.Mkdir(filepath.Join(m.Place.Tree, "hooks"), 0o700))
	for name, content := range map[string]string{
		"hooks/post-index-change": "#!/bin/sh\ntouch '" + ran + "'\n", ".gitattributes": "* filter=run\n", ".gitignore": "*.gz\n",
	} {
		expect.OK(t, os.WriteFile(filepath.Join(m.Place.Tree, name), []byte(content), 0o700))
	}
	m.Name = "shop"
	m.git("add", "--all")
	m.git("commit", "--quiet", "-m", "not ckpt's files")
	m.git("push", "--quiet", m.Target, "HEAD:"+refPrefix+identify(git{}, "", "", m.Name).String())
	for key, value := range map[string]string{"core.hooksPath": "hooks", "filter.run.smudge": "touch '" + ran + "'", "filter.run.clean": "touch '" + ran + "'"} {
		m.git("config", "--global", key, value)
	}

	m.remember("ours", false)
	expect.Must(m.Push())
	other := newMachine(t, "laptop", m.Target, "")
	other.Name, other.Env = m.Name, m.Env
	expect.Equal(t, expect.Must(other.Pull()), Result{Notes: 1})
	if _, err := os.Stat(ran); err == nil {
		t.Error("a hook or filter from the remote was run")
	}
}
