package cli

import (
	"context"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/memory"
	"ckpt/internal/engine/render"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/engine/writing"
	"ckpt/internal/sys/markdown"
)

// rendered is a brief in JSON. Kept and Dropped are given with --explain.
type rendered struct {
	Brief       string      `json:"brief"`
	BriefTokens int         `json:"brief_tokens"`
	Kept        []explained `json:"kept,omitempty"`
	Dropped     []explained `json:"dropped,omitempty"`
}

type explained struct {
	ID string `json:"id"`
	checkpoint.Item
}

// briefFlags holds the flags of the commands that print a brief.
type briefFlags struct {
	budget  *int
	explain *bool
	write   *bool
}

func (a *App) briefFlags(cmd *cobra.Command) briefFlags {
	a.jsonFlag(cmd)
	return briefFlags{
		budgetFlag(cmd),
		cmd.Flags().Bool("explain", false, "give each line's id, source, layer and reason, and what was dropped"),
		cmd.Flags().Bool("write", false, "have a model write the brief now, through the session's own client or writer.command"),
	}
}

func showCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show [ID]",
		Short:             "Print the latest brief, or open any id that ckpt has printed",
		Long:              "Print the brief of a checkpoint, a session or a piece of work, a note, or the conversation around a hit of\n`ckpt recall`. A checkpoint's ID may be any unique start or end of its id. Without one, this is the latest\ncheckpoint of the work tree and route.",
		Example:           "  ckpt show\n  ckpt show --budget 2000 --explain\n  ckpt show --route billing --json",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeCheckpoints,
	}
	flags := app.briefFlags(cmd)
	app.routeFlag(cmd)
	app.agentFlags(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		id, err := optionalID(args)
		if err != nil {
			return err
		}
		opened, err := memory.Open(ws, id, *flags.budget, memory.AllProjects)
		switch {
		case err != nil:
			return err
		case opened.Note != nil:
			return app.answer(opened.Note, func() { app.printf("%s", memory.DescribeWholeNote(*opened.Note)) })
		case opened.Conversation != nil:
			return app.answer(opened.Conversation, func() { app.printf("%s", opened.Conversation.Describe("ckpt show")) })
		}
		saved := opened.Checkpoint
		if *flags.write {
			ctx, stop := flags.context()
			defer stop()
			if saved, err = writing.Write(ctx, ws, saved, *flags.budget); err != nil {
				app.warn(writing.Unwritten(err))
				// It is read again, since some of it may have been forgotten meanwhile.
				if saved, err = ws.Find(opened.Checkpoint.ID); err != nil {
					return err
				}
			}
		}
		text, err := render.Checkpoint(ws, saved, *flags.budget)
		if err != nil {
			return err
		}
		if !app.asJSON {
			app.printBrief(text, *flags.explain)
			// Scripts take the output for a checkpoint's own id as the brief.
			if !strings.Contains(saved.ID, id) {
				app.printf("\n%s", memory.HowToResume(ws, saved))
			}
			return nil
		}
		if saved.Context, err = render.ContextOf(ws, saved); err != nil {
			return err
		}
		return app.printJSON(struct {
			*checkpoint.Checkpoint
			rendered
		}{saved, flags.encode(text)})
	})
	return cmd
}

func briefCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "brief TRANSCRIPT",
		Short:   "Print the brief of any transcript, and store nothing",
		Example: "  ckpt brief ~/.claude/projects/-home-me-app/5f1c.jsonl --budget 1000",
		Args:    arguments(1, 1),
	}
	flags := app.briefFlags(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) error {
		ctx, stop := flags.context()
		defer stop()
		text, err := writing.BriefOf(ctx, ws, args[0], *flags.budget, *flags.write)
		if err != nil {
			return err
		}
		return app.answer(flags.encode(text), func() { app.printBrief(text, *flags.explain) })
	})
	return cmd
}

// context lets an interrupted call of the writer tidy up after its client.
func (f briefFlags) context() (context.Context, context.CancelFunc) {
	if *f.write {
		return signal.NotifyContext(context.Background(), os.Interrupt)
	}
	return context.WithCancel(context.Background())
}

func (f briefFlags) encode(text brief.Brief) rendered {
	result := rendered{Brief: text.Text, BriefTokens: text.Tokens}
	if *f.explain {
		for _, item := range text.Kept {
			result.Kept = append(result.Kept, explained{item.ID(), *item})
		}
		for _, item := range text.Dropped {
			result.Dropped = append(result.Dropped, explained{item.ID(), *item})
		}
	}
	return result
}

func (a *App) printBrief(text brief.Brief, explain bool) {
	a.printf("%s\n", strings.TrimRight(text.Text, "\n"))
	if !explain {
		return
	}
	explainAll := func(heading string, items []*checkpoint.Item) {
		a.printf("\n%s (%d)\n", heading, len(items))
		for _, item := range items {
			source := item.Source
			if item.Inherited {
				source += ", earlier session"
			}
			a.printf("%s  %s\n    section: %s; layer: %s; origin: %s; source: %s; reason: %s\n",
				item.ID(), markdown.OneLine(item.Text), item.Section, item.Layer, item.Origin, source, item.Reason)
		}
	}
	explainAll("Kept", text.Kept)
	explainAll("Dropped", text.Dropped)
	a.printf("\nThe brief takes %d tokens. `ckpt forget ID` removes a wrong line for good.\n", text.Tokens)
}
