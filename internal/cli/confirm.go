package cli

import (
	"bufio"
	"fmt"
	"strings"
)

// confirm asks a question, and returns nil only for a yes. verb names what --yes would do unasked.
func (a *App) confirm(question, verb string) error {
	fmt.Fprintf(a.Stderr, "%s [y/N] ", question)
	answer, err := bufio.NewReader(a.Stdin).ReadString('\n')
	if err != nil && answer == "" {
		fmt.Fprintln(a.Stderr)
		return fmt.Errorf("no answer came, so nothing was changed; add --yes to %s without being asked", verb)
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		a.printf("Nothing was changed.\n")
		return errNo
	}
	return nil
}
