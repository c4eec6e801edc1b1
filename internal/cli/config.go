package cli

import (
	"github.com/spf13/cobra"

	"ckpt/config"
	"ckpt/internal/notes/formats"
	"ckpt/internal/worktree"
)

func configCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "Print the settings that apply here",
		Long:    "Print every setting with the value that applies in this folder, and report any that cannot be used.",
		Example: "  ckpt config\n  CKPT_RESTORE_BUDGET=900 ckpt config --json",
		Args:    arguments(0, 0),
	}
	app.jsonFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		paths, err := app.paths()
		if err != nil {
			return err
		}
		settings, problems := config.Load(paths, worktree.Around("."), app.Env, formats.Names())
		values := map[string]string{}
		var rows [][]string
		for _, setting := range settings.Settings() {
			values[setting.Key] = setting.String()
			rows = append(rows, []string{setting.Key + ":", setting.String()})
		}
		err = app.answer(values, func() {
			app.printf("# settings: %s\n# store: %s\n", paths.File(), paths.Store)
			app.printTable(rows)
		})
		if err != nil {
			return err
		}
		return problems.Between(config.Ignored, config.Unsafe)
	}
	return cmd
}
