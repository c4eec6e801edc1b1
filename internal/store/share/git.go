package share

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"ckpt/internal/sys/process"
)

// git runs in one folder. Unlike the git that takes snapshots, it keeps what it needs to reach a remote.
type git struct {
	dir string
	env []string
}

func newGit(dir string, env []string) git {
	redirects := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE",
	}
	return git{dir, slices.DeleteFunc(append([]string{}, env...), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirects, name)
	})}
}

func (g git) run(args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = g.dir, g.env, &stdout, &stderr
	start := process.StartPrivate
	if args[0] == "push" {
		start = (*exec.Cmd).Start // A remote on this machine is written by a child of this git, for others to read.
	}
	err := start(cmd)
	if err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return "", fmt.Errorf("git: %w: %.500s", err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return strings.TrimSpace(stdout.String()), nil
}
