package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/spf13/cobra"

	"ckpt/internal/harness/agents"
)

// The exit statuses besides 0.
const (
	exitNo    = 1
	exitError = 2
)

// errNo ends a command that has already given its answer, when that answer is "no" or a finding.
var errNo = errors.New("no")

// advice adds the next step to the errors that come from the system without one.
func (a *App) advice(err error) string {
	denied := errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
	client, sandboxed := agents.Sandbox(a.Env.Get)
	switch {
	case a.writeErr != nil:
		return "\nThe output is incomplete. Send it somewhere else."
	case sandboxed && (denied || a.storeUnwritable()):
		return fmt.Sprintf("\n%s's sandbox keeps its shell out of ckpt's store. "+
			"Use the ckpt MCP tools, or the skills (%[2]sremember, %[2]srecall, %[2]scheckpoint), instead.", client.Title, client.SkillPrefix)
	case errors.Is(err, syscall.ENOSPC):
		return "\nThe disk is full; nothing already saved is lost. Free some space, or run `ckpt prune`."
	case denied:
		return "\nCheck the permissions of that path, or choose another store with CKPT_HOME."
	case errors.Is(err, fs.ErrNotExist):
		return "\nCheck the path."
	}
	return ""
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun `%s --help` for its usage.", err, cmd.CommandPath()) //nolint:revive,staticcheck // A message for people, in sentences.
}

// storeUnwritable reports whether the store is there but refuses a new file.
func (a *App) storeUnwritable() bool {
	paths, err := a.paths()
	if err != nil {
		return false
	}
	probe, err := os.CreateTemp(paths.Store, ".probe-*")
	if err == nil {
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	return err != nil && !os.IsNotExist(err)
}

// refuseUnknownShells adds cobra's completion command. Left as it is, that answers an unknown
// shell with its help and status 0, which the shell would then try to run.
func refuseUnknownShells(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("unknown shell %.80q; choose bash, fish, powershell or zsh", args[0])
		}
		return nil
	}
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
}
