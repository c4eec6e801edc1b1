package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/config"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

func recallCommand(app *App) *cobra.Command {
	var query store.Query
	var everywhere bool
	cmd := &cobra.Command{
		Use:   "recall QUERY",
		Short: "Search notes, checkpoints and past sessions",
		Long: "Search this repository's notes, checkpoints and past sessions, and your global notes. The query is a\n" +
			"question or a few words; punctuation has no special meaning. \"recent\" lists the latest. `ckpt show ID` opens a hit.",
		Example: "  ckpt recall \"why did we drop the retry queue?\"\n  ckpt recall --file src/billing.go\n  ckpt recall recent --category decision --since 7d",
		Args:    arguments(0, -1),
	}
	flags := cmd.Flags()
	flags.StringVar(&query.File, "file", "", "only the work that changed this file or folder, given by any end of its `path`")
	flags.BoolVar(&everywhere, "all", false, "search all your projects")
	flags.StringVar(&query.Tag, "tag", "", "only notes with this `tag`")
	flags.StringVar(&query.Category, "category", "", "only notes of this `category`")
	flags.StringVar(&query.Route, "route", "", "only this `route`")
	flags.Func("since", "only from this `time` on: an age such as 7d, or a date such as 2027-01-31", func(value string) (err error) {
		query.Since, err = config.ParseSince(value, app.Now())
		return err
	})
	limitFlag(cmd, &query.Limit, memory.UsualHits)
	complete(cmd, "route", app.completeRoutes)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		if len(args) == 0 && query.File+query.Tag+query.Category+query.Route == "" && query.Since.IsZero() {
			return usageError(cmd, errors.New(`give some words to search for, or "recent"`))
		}
		query.Text = strings.Join(args, " ")
		hits, err := memory.Recall(ws, query, memory.Reach(everywhere))
		if err != nil {
			return err
		}
		return app.answer(listOf(hits), func() { app.printHits(hits, memory.Reach(everywhere)) })
	})
	return cmd
}

func (a *App) printHits(hits []memory.Hit, reach memory.Reach) {
	if len(hits) == 0 {
		a.printf(memory.NothingFound)
	}
	terminal := a.terminal()
	for i, hit := range hits {
		if i > 0 {
			a.write("\n")
		}
		a.write(terminal.Hit(hit.Heading(reach), memory.Indented(hit.Snippet), hit.Matches))
	}
}
