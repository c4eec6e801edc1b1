package oneshot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/config"
	"ckpt/internal/harness"
	"ckpt/internal/sys/process"
)

var errNotStarted = errors.New("the writer did not start")

// call runs the program in a folder that holds nothing of any project. The folder is always the same, since
// a client may list every one that it has run in.
func (d *Desk) call(ctx context.Context, r Request) (harness.Answer, error) {
	run, err := filepath.EvalSymlinks(d.paths.Run())
	r.Dir, r.Getenv, r.Model = filepath.Join(run, callFolder), r.Env.Get, r.Settings.Model
	if strings.ContainsFunc(r.SessionModel, isOddInModel) { // It comes from a transcript, and goes on a command line.
		r.SessionModel = ""
	}
	call := harness.Call{Args: r.Settings.Command, Input: r.Prompt}
	if len(call.Args) > 0 {
		r.Client = nil
	} else if err == nil {
		call, err = r.Client.Call(r.Question)
	}
	if err == nil {
		defer tidy(r.Dir, call)
		err = furnish(r.Dir, call)
	}
	if err != nil {
		return harness.Answer{}, fmt.Errorf("%w: %w", errNotStarted, err)
	}
	return r.run(ctx, call)
}

func isOddInModel(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-:/@", r)
}

func furnish(dir string, call harness.Call) error {
	tidy(dir, call) // The last caller may have been killed.
	err := os.Mkdir(dir, 0o700)
	for name, content := range call.Files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	return err
}

func tidy(dir string, call harness.Call) {
	_ = os.RemoveAll(dir)
	if call.Traces != nil {
		for _, path := range call.Traces() {
			_ = os.RemoveAll(path)
		}
	}
}

func (r Request) run(ctx context.Context, call harness.Call) (harness.Answer, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, r.Settings.Timeout, fmt.Errorf("no answer came in %v; raise writer.timeout, or choose a faster model", r.Settings.Timeout))
	defer cancel()
	stdout, stderr := &output{overflow: stop}, &output{}
	cmd := exec.Command(call.Args[0], call.Args[1:]...)
	cmd.Dir, cmd.Env = r.Dir, r.environ(call)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(call.Input), stdout, stderr
	exit := process.RunGroup(ctx, cmd)
	name := filepath.Base(call.Args[0])
	switch {
	case cmd.Process == nil:
		return harness.Answer{}, fmt.Errorf("%w: %w; put the program on PATH, or give its full path in writer.command", errNotStarted, exit)
	case exit != nil && ctx.Err() != nil:
		return harness.Answer{}, fmt.Errorf("%s was stopped: %w", name, exit)
	}
	answer, refusal := harness.Answer{Text: stdout.String()}, error(nil)
	if r.Client != nil {
		if answer, refusal = r.Client.Answer(stdout.String()); refusal == nil && exit != nil {
			_, refusal = r.Client.Answer(stderr.String())
		}
	}
	switch {
	case refusal != nil:
		return answer, fmt.Errorf("%s failed: %s; check its login, its limits and writer.model", name, r.gist(strings.Join(strings.Fields(refusal.Error()), " ")))
	case exit != nil:
		return answer, fmt.Errorf("%s failed (%w): %s; check that it runs by itself", name, exit, r.gist(stderr.String()))
	}
	return answer, nil
}

// environ turns ckpt off for the program, so that a hook which runs all the same saves nothing and calls no writer.
func (r Request) environ(call harness.Call) []string {
	env := slices.DeleteFunc(slices.Clone(r.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "OLDPWD" || slices.Contains(call.Unset, name)
	})
	return slices.Concat(env, call.Env, []string{"PWD=" + r.Dir, config.DisableVariable + "=1"})
}
