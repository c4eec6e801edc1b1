package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// optionalID returns the id argument of a command for which none means the latest checkpoint.
func optionalID(args []string) (string, error) {
	if len(args) == 0 || args[0] == "latest" {
		return "", nil
	}
	if strings.TrimSpace(args[0]) == "" {
		return "", errors.New("the id is empty; leave it out for the latest checkpoint")
	}
	return args[0], nil
}

// arguments accepts from least to most arguments, or any number more if most is negative.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, fmt.Errorf("an argument is missing: %s", cmd.UseLine()))
		case most >= 0 && len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %.80q", args[most]))
		}
		return nil
	}
}

const sessionHelp = "SESSION is a session's id, a unique start of one, or the id of one of its checkpoints."

func optionalSession(args []string) (string, error) {
	if len(args) == 0 {
		return "", nil
	}
	if name := strings.TrimSpace(args[0]); name != "" {
		return name, nil
	}
	return "", errors.New("the session's id is empty; give one from `ckpt status`, or leave it out")
}
