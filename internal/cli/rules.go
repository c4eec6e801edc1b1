package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/render"
	"ckpt/internal/engine/rules"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session/scope"
)

func rulesCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rules",
		Short:   "List the rules and pins in force, with their scope and origin",
		Long:    "List the rules and pins in force: yours for all projects, this repository's, and those of the latest work on this branch.",
		Example: "  ckpt rules\n  ckpt rules drop pnpm",
		Args:    arguments(0, 0),
	}
	app.routeFlag(cmd)
	app.jsonFlag(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, _ []string) error {
		book, err := render.RuleBook(ws)
		if err != nil {
			return err
		}
		return app.answer(book.Rules, func() { app.write(app.terminal().Rules(book.Rules)) })
	})
	change := func(name, short string, do func(*rules.Book, rules.Rule) (did string, err error)) *cobra.Command {
		sub := &cobra.Command{Use: name + " RULE", Short: short, Long: short + ". RULE is its id or some of its words.", Args: arguments(1, -1)}
		sub.Example = "  ckpt rules " + name + " pnpm"
		app.routeFlag(sub)
		sub.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
			book, err := render.RuleBook(ws)
			if err != nil {
				return err
			}
			rule, err := book.Find(strings.Join(args, " "))
			if err != nil {
				return err
			}
			did, err := do(book, rule)
			if err == nil {
				app.printf("%s: %s\n", did, rule.Text)
			}
			return err
		})
		cmd.AddCommand(sub)
		return sub
	}
	change("pin", "Put a rule into every brief, even past the budget", func(b *rules.Book, r rules.Rule) (string, error) { return "Pinned", b.Pin(r) })
	change("drop", "End a rule or a pin", func(b *rules.Book, r rules.Rule) (string, error) { return "Dropped", b.Drop(r) })
	var to string
	change("widen", "Give a rule a wider scope", func(b *rules.Book, r rules.Rule) (string, error) {
		now, err := b.Widen(r, scope.Scope(to))
		return "Now a " + string(now) + " rule", err
	}).Flags().StringVar(&to, "to", "", "the `scope`: repository or user (default: the next wider)")
	return cmd
}
