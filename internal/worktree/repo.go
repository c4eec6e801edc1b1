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
	"runtime"
	"slices"
	"strings"
	"time"
)

// ErrNoRepository says that a folder is not in a git work tree.
var ErrNoRepository = errors.New("not in a git repository")

// Options says how git is run.
type Options struct {
	// Env is the caller's environment. The variables that would redirect git are dropped.
	Env []string
	// Scratch is a folder for temporary files. Nothing else may use it.
	Scratch string
	// Apart keeps every new object out of the repository, in a folder that Close removes.
	Apart bool
}

// Repo runs git on one work tree. It never writes the user's index, HEAD or stash, and runs none
// of their hooks.
type Repo struct {
	Location
	env     []string
	scratch string
}

// Open prepares to run git. The caller must Close the result.
func Open(at Location, options Options) (*Repo, error) {
	if at.GitDir == "" {
		return nil, fmt.Errorf("%s is %w", at.Tree, ErrNoRepository)
	}
	scratch, err := NewScratch(options.Scratch)
	if err != nil {
		return nil, fmt.Errorf("make a scratch folder: %w", err)
	}
	r := &Repo{Location: at, scratch: scratch, env: slices.DeleteFunc(slices.Clone(options.Env), redirectsGit)}
	if options.Apart {
		if err := r.keepObjectsApart(); err != nil {
			r.Close()
			return nil, fmt.Errorf("make a scratch folder: %w", err)
		}
	}
	return r, nil
}

// Close removes the temporary files. What it cannot remove, a later Open does.
func (r *Repo) Close() { _ = os.RemoveAll(r.scratch) }

// scratchPrefix starts the name of all that NewScratch clears away once it is old.
const scratchPrefix = "git-"

// NewScratch makes a temporary folder inside dir, and removes those that killed processes left there.
func NewScratch(dir string) (string, error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		life := time.Hour
		if strings.HasPrefix(entry.Name(), memoPrefix) {
			life = 30 * 24 * time.Hour
		}
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), scratchPrefix) && time.Since(info.ModTime()) > life {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(resolve(dir), scratchPrefix)
}

// redirectsGit reports whether a variable could point git at another repository or change how it
// reads paths. Those that only find git's own programs and settings stay.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	findsSettings := strings.HasPrefix(name, "GIT_CONFIG_") && name != "GIT_CONFIG_PARAMETERS"
	return strings.HasPrefix(name, "GIT_") && !findsSettings && name != "GIT_EXEC_PATH"
}

func (r *Repo) keepObjectsApart() error {
	objects := filepath.Join(r.scratch, "objects")
	r.env = append(r.env, "GIT_OBJECT_DIRECTORY="+objects)
	if err := os.MkdirAll(filepath.Join(objects, "info"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(quote(r.objectsDir())+"\n"), 0o600)
}

func (r *Repo) objectsDir() string { return filepath.Join(r.commonDir(), "objects") }

// quote writes a path as git reads it from a line.
func quote(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(path) + `"`
}

// with returns the same repository with more variables.
func (r *Repo) with(env ...string) *Repo {
	other := *r
	other.env = slices.Concat(r.env, env)
	return &other
}

// withoutIndex spares a command that works only on objects the reading of the index.
func (r *Repo) withoutIndex() *Repo {
	return r.with("GIT_INDEX_FILE=" + filepath.Join(r.scratch, "no-index"))
}

// overrides undo the settings under which git would run a hook, leave a file behind, use the
// network or miss an edit.
var overrides = [...]string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.splitIndex=false", "core.untrackedCache=false",
	"core.ignoreStat=false", "core.trustctime=true", "core.checkStat=default", "core.safecrlf=false", "core.quotePath=false",
	"core.logAllRefUpdates=false", "index.sparse=false", "index.skipHash=true", "advice.sparseIndexExpanded=false",
	"protocol.allow=never",
}

// command prepares git, so that the end of ctx ends it and all that it started.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	var settings []string
	for _, setting := range overrides {
		settings = append(settings, "-c", setting)
	}
	if runtime.GOOS != "windows" {
		settings = append(settings, "-c", "core.fileMode=true")
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = r.Tree
	cmd.Env = append(slices.Clip(r.env), "GIT_WORK_TREE="+r.Tree, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_FLUSH=0")
	cmd.WaitDelay = 200 * time.Millisecond
	endAsGroup(cmd)
	return cmd
}

// stream runs git with the given input and output.
func (r *Repo) stream(ctx context.Context, input io.Reader, output io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = input, &stderr
	err := runToEnd(cmd, output)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		killGroup(cmd)
		return fmt.Errorf("git %s: %w", args[0], ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("%w; install git to keep and restore code", err)
	}
	return fmt.Errorf("git %s: %w: %.500s", args[0], err, strings.TrimSpace(stderr.String()))
}

// runToEnd reads all of the output before it waits. Left to the command, what is still in the pipe
// after WaitDelay would be lost, and a list of changed files that is cut short is a wrong snapshot.
func runToEnd(cmd *exec.Cmd, output io.Writer) error {
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, copyErr := io.Copy(output, pipe)
	_ = pipe.Close() // If the copy failed, this is what stops git.
	if err = cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil // Only its messages were cut.
	}
	return cmp.Or(copyErr, err)
}

// git returns git's output without the last line break.
func (r *Repo) git(ctx context.Context, input string, args ...string) (string, error) {
	var output strings.Builder
	err := r.stream(ctx, strings.NewReader(input), &output, args...)
	return strings.TrimSuffix(output.String(), "\n"), err
}

// list returns the fields of output in which each ends with a zero byte.
func (r *Repo) list(ctx context.Context, input string, args ...string) ([]string, error) {
	output, err := r.git(ctx, input, args...)
	fields := strings.Split(output, "\x00")
	return fields[:len(fields)-1], err
}

// unlessNoMatch drops the exit status by which git says that it found nothing.
func unlessNoMatch(err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil
	}
	return err
}

// terminated joins fields with end after each.
func terminated(fields []string, end string) string {
	if len(fields) == 0 {
		return ""
	}
	return strings.Join(fields, end) + end
}

// abs turns a path as git writes it into one for the file system.
func (r *Repo) abs(path string) string { return filepath.Join(r.Tree, filepath.FromSlash(path)) }
