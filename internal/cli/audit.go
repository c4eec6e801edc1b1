package cli

import (
	"github.com/spf13/cobra"

	"ckpt/internal/engine/caller"
	"ckpt/internal/engine/status"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/audit"
)

func auditCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Check the work before a commit",
		Long: "Look for secrets in the staged changes, a last check that failed or ran before the last edit, unsaved\n" +
			"work, tracker rows that disagree, and open tasks.\n" +
			"The exit status is 0 with no findings, 1 with some, and 2 on an error.",
		Example: "  ckpt audit && git commit\n  ckpt audit --quick --json",
		Args:    arguments(0, 0),
	}
	var target caller.Target
	quick := cmd.Flags().Bool("quick", false, "do not read the work tree; take unsaved work from the session")
	cmd.Flags().StringVar(&target.Session, "session", "", "the `id` of the session whose checks and tasks count")
	app.routeFlag(cmd)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		findings, err := status.Audit(ws, target, *quick)
		if err != nil {
			return err
		}
		return app.verdict(len(findings) == 0, findings, func() { app.printf("%s", audit.Describe(findings)) })
	})
	return cmd
}
