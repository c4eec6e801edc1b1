package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ckpt/internal/store"
	"ckpt/internal/sys/printable"
)

func complete(cmd *cobra.Command, flag string, completion cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, completion); err != nil {
		panic(fmt.Sprintf("complete --%s: %v", flag, err))
	}
}

// completeCheckpoints offers the ids of this work tree's latest checkpoints as the first argument.
func (a *App) completeCheckpoints(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const offered = 50
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var ids []cobra.Completion
	if ws, err := a.workspace(); err == nil {
		metas, _ := ws.List(store.Filter{Limit: offered})
		for _, meta := range metas {
			ids = append(ids, cobra.CompletionWithDesc(meta.ID, meta.Summary))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func (a *App) completeRoutes(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if ws, err := a.workspace(); err == nil {
		routes, _ := ws.Routes()
		for _, route := range routes {
			names = append(names, route.Route)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeSessions offers the ids of this work tree's latest sessions as the first argument.
func (a *App) completeSessions(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const offered = 50
	var ids []cobra.Completion
	if ws, err := a.workspace(); err == nil && len(args) == 0 {
		rows, _ := ws.RecentSessions(offered)
		for _, row := range rows {
			ids = append(ids, printable.Text(cobra.CompletionWithDesc(row.ID, row.Agent+", "+a.age(row.Active))))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
