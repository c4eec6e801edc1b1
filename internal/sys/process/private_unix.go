//go:build unix

package process

import (
	"os"
	"os/exec"
)

// StartPrivate starts cmd so that the files which it makes are the user's alone. A shell sets the mask,
// because this process's own would apply to all of its goroutines.
func StartPrivate(cmd *exec.Cmd) error {
	const shell = "/bin/sh"
	if _, err := os.Stat(shell); err == nil && cmd.Err == nil {
		cmd.Path, cmd.Args = shell, append([]string{"sh", "-c", `umask 077 && exec "$0" "$@"`, cmd.Path}, cmd.Args[1:]...)
	}
	return cmd.Start()
}
