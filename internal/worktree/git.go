package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/process"
)

// overrides undo the settings under which git would run a hook, leave a file behind, use the
// network or miss an edit.
var overrides = [...]string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.untrackedCache=false", "core.trustctime=true", "core.checkStat=default",
	"core.safecrlf=false", "core.quotePath=false", "advice.sparseIndexExpanded=false", "protocol.allow=never",
}

// redirectsGit reports whether a variable could point git at another repository or change how it
// reads paths. Those that only find git's own programs and settings stay.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	findsSettings := strings.HasPrefix(name, "GIT_CONFIG_") && name != "GIT_CONFIG_PARAMETERS"
	return strings.HasPrefix(name, "GIT_") && !findsSettings && name != "GIT_EXEC_PATH"
}

// command prepares git, so that the end of ctx ends it and all that it started.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := slices.Clone(r.options)
	for _, setting := range overrides {
		settings = append(settings, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	if cmd.Dir = r.Tree; r.standIn && !disk.Exists(r.Tree) {
		cmd.Dir = filepath.Join(r.GitDir, "nothing")
	}
	cmd.Env = append(slices.Clip(r.Env), "GIT_WORK_TREE="+cmd.Dir, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_NO_LAZY_FETCH=1", "GIT_FLUSH=0")
	cmd.WaitDelay = 200 * time.Millisecond
	endAsGroup(cmd)
	return cmd
}

// Stream runs git with the given input and output.
func (r *Repo) Stream(ctx context.Context, input io.Reader, output io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = input, &stderr
	err := r.runToEnd(cmd, output)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		killGroup(cmd)
		return fmt.Errorf("git %s: %w", args[0], ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return explain(err)
	}
	return fmt.Errorf("git %s: %w: %.500s", args[0], err, strings.TrimSpace(stderr.String()))
}

func explain(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%w; install git to keep and restore code", err)
	}
	return err
}

// Change runs a git that writes to the repository, past the hooks that its settings define.
func (r *Repo) Change(ctx context.Context, input string, args ...string) error {
	keys, err := r.List(ctx, "", "config", "-z", "--name-only", "--get-regexp", `^hook\..*\.event$`)
	if err = UnlessNoMatch(err); err != nil {
		return err
	}
	quiet := r.With("CKPT_FALSE=false")
	quiet.writes = true
	for _, key := range keys {
		// Unlike -c, this takes a name with an equals sign.
		quiet.options = append(quiet.options, "--config-env="+strings.TrimSuffix(key, "event")+"enabled=CKPT_FALSE")
	}
	return quiet.Stream(ctx, strings.NewReader(input), io.Discard, args...)
}

// runToEnd reads all of the output before it waits. Left to the command, what is still in the pipe
// after WaitDelay would be lost, and a list of changed files that is cut short is a wrong snapshot.
func (r *Repo) runToEnd(cmd *exec.Cmd, output io.Writer) error {
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	start := process.StartPrivate
	if r.writes {
		start = (*exec.Cmd).Start
	}
	if err := start(cmd); err != nil {
		return err
	}
	_, copyErr := io.Copy(output, pipe)
	_ = pipe.Close() // If the copy failed, this is what stops git.
	if err = cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil // Only its messages were cut.
	}
	return cmp.Or(copyErr, err)
}

// Git returns git's output without the last line break.
func (r *Repo) Git(ctx context.Context, input string, args ...string) (string, error) {
	var output strings.Builder
	err := r.Stream(ctx, strings.NewReader(input), &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

// List returns the fields of output in which each ends with a zero byte.
func (r *Repo) List(ctx context.Context, input string, args ...string) ([]string, error) {
	output, err := r.Git(ctx, input, args...)
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1], err
}

// UnlessNoMatch drops the exit status by which git says that it found nothing.
func UnlessNoMatch(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil
	}
	return err
}

// Terminated joins fields with end after each.
func Terminated(fields []string, end string) string {
	if len(fields) == 0 {
		return ""
	}
	return strings.Join(fields, end) + end
}

// quote writes a path as git reads it from a line.
func quote(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}
