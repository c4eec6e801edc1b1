package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
)

const usualListLength = 100

func listCommand(app *App) *cobra.Command {
	var filter store.Filter
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List this work tree's checkpoints, newest first",
		Example: "  ckpt list\n  ckpt list --route billing --json\n  ckpt list --routes",
		Args:    arguments(0, 0),
	}
	app.jsonFlag(cmd)
	routes := cmd.Flags().Bool("routes", false, "list the routes instead, each with its latest checkpoint")
	cmd.Flags().StringVar(&filter.Route, "route", "", "only this `route`")
	cmd.Flags().StringVar(&filter.Session, "session", "", "only the session with this `id`")
	cmd.Flags().StringVar(&filter.AgentType, "agent-type", "", "only parallel agents of this `role`")
	cmd.Flags().StringVar(&filter.AgentID, "agent-id", "", "only the parallel agent with this `name`")
	limitFlag(cmd, &filter.Limit, usualListLength)
	complete(cmd, "route", app.completeRoutes)
	for _, name := range []string{"route", "session", "agent-type", "agent-id", "limit"} {
		cmd.MarkFlagsMutuallyExclusive("routes", name)
	}
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		if *routes {
			return app.listRoutes(ws)
		}
		if app.asJSON && !cmd.Flags().Changed("limit") {
			filter.Limit = 0
		}
		return app.listCheckpoints(ws, filter)
	})
	cmd.Flags().Lookup("limit").Usage = "the most `entries` to print, or 0 for all (default: 100, and all with --json)"
	return cmd
}

func (a *App) listCheckpoints(ws *workspace.Workspace, filter store.Filter) error {
	limit := filter.Limit
	if limit > 0 {
		filter.Limit++ // One more shows whether the limit leaves any out.
	}
	metas, err := ws.List(filter)
	partial := limit > 0 && len(metas) > limit
	if partial {
		metas = metas[:limit]
	}
	switch {
	case err != nil:
		return err
	case a.asJSON:
		return a.printJSON(listOf(metas))
	case len(metas) == 0 && filter != (store.Filter{Limit: filter.Limit}):
		a.printf("No checkpoint matches. `ckpt list` shows them all, and `ckpt list --routes` the routes.\n")
		return nil
	case len(metas) == 0:
		a.printf("No checkpoints in %s yet. An agent's session saves them, and so does `ckpt save`.\n", ws.Place.Tree)
		return nil
	}
	a.write(a.terminal().Checkpoints(metas))
	if partial {
		a.printf("These are the latest %d; --limit 0 lists all.\n", limit)
	}
	return nil
}

func (a *App) listRoutes(ws *workspace.Workspace) error {
	routes, err := ws.Routes()
	switch {
	case err != nil:
		return err
	case a.asJSON:
		return a.printJSON(listOf(routes))
	case len(routes) == 0:
		a.printf("No routes in %s yet. `ckpt init --route NAME` starts one.\n", ws.Place.Tree)
		return nil
	}
	rows := [][]string{{"ROUTE", "CHECKPOINTS", "SAVED", "TOKENS", "SUMMARY"}}
	for _, route := range routes {
		rows = append(rows, []string{route.Route, strconv.Itoa(route.Checkpoints), a.age(route.Latest.Created), strconv.Itoa(route.Latest.Tokens), route.Latest.Summary})
	}
	a.printTable(rows)
	return nil
}
