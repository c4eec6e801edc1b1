package cli

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// consent is how a command that changes the user's files may go ahead.
type consent struct {
	app         *App
	cmd         *cobra.Command
	yes, dryRun *bool
}

func (a *App) consentFlags(cmd *cobra.Command) consent {
	a.jsonFlag(cmd)
	return consent{a, cmd, cmd.Flags().BoolP("yes", "y", false, "do not ask"), cmd.Flags().Bool("dry-run", false, "only show what would change")}
}

// change is work on the user's files, which shows its plan and asks.
type change[Plan any] struct {
	plan func() (Plan, error)
	// apply does nothing that is not in approved, if that is given.
	apply func(approved *Plan) (Plan, error)
	// showPlan returns what to ask, or "" if there is nothing to do.
	showPlan func(Plan) (question string)
	result   func(Plan) string
}

func (c change[Plan]) run(with consent) error {
	app, asks := with.app, !*with.yes && !*with.dryRun
	if asks && app.asJSON {
		return usageError(with.cmd, errors.New("--json cannot ask; add --yes or --dry-run"))
	}
	first := c.plan
	if *with.yes && !*with.dryRun {
		first = func() (Plan, error) { return c.apply(nil) }
	}
	plan, err := first()
	if err != nil {
		return err
	}
	if app.asJSON {
		return app.printJSON(plan)
	}
	if question := c.showPlan(plan); asks && question != "" {
		if err := app.confirmChange(question); err != nil {
			return err
		}
		if plan, err = c.apply(&plan); err != nil {
			return err
		}
	}
	app.printf("%s", c.result(plan))
	return nil
}

func (a *App) confirmChange(question string) error {
	fmt.Fprintf(a.Stderr, "%s? [y/N] ", question)
	answer, err := bufio.NewReader(a.Stdin).ReadString('\n')
	if err != nil && answer == "" {
		fmt.Fprintln(a.Stderr)
		return errors.New("no answer came, so nothing was changed; add --yes to go on without being asked")
	}
	if !isYes(answer) {
		a.printf("Nothing was changed.\n")
		return errNo
	}
	return nil
}
