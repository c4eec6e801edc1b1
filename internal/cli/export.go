package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/sys/atomicfile"
)

const exportHelp = `Write a checkpoint, the project's notes or its recent sessions as a file. It goes to stdout unless
--output or --write says where. The formats, and their usual places:

  brief       CHECKPOINT.md                               the brief
  whats-next  whats-next.md                               the full handoff, with no budget
  route       .autonomous/context/routes/ROUTE.md         YAML front matter and a history
  json        .ai/memory/checkpoints/checkpoint-MS.json   one checkpoint, with its context object
  handoff     .ai/memory/handoff.json                     from one session to another
  learnings   .ai/memory/accumulated-learnings.md         the project's notes
  edge-cases  .ai/memory/edge-cases.md                    its notes of category edge-case
  history     .ai/memory/session-history.md               an entry for each recent session`

type exportOptions struct {
	request      exports.Request
	output       string
	write, force bool
	budget       *int
}

func exportCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [ID]",
		Short: "Write a checkpoint or the notes as a file for other tools",
		Long:  exportHelp,
		Example: "  ckpt export --format whats-next --write\n  ckpt export --format handoff --to reviewer --output handoff.json\n" +
			"  ckpt export --format json --route billing",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeCheckpoints,
	}
	o := exportOptions{request: exports.Request{Format: formats.Brief}, budget: budgetFlag(cmd)}
	flags := cmd.Flags()
	flags.FuncP("format", "f", "the `form` of the file (default brief)", func(name string) (err error) {
		o.request.Format, err = formats.Named(name)
		return err
	})
	complete(cmd, "format", cobra.FixedCompletions(formats.Names(), cobra.ShellCompDirectiveNoFileComp))
	flags.StringVarP(&o.output, "output", "o", "", "write to this `file`, replacing it")
	flags.BoolVar(&o.write, "write", false, "write to the form's usual place in the project")
	flags.BoolVar(&o.force, "force", false, "with --write, replace a file that ckpt did not write or that was edited since")
	flags.StringVar(&o.request.To, "to", "", "the `session` that a handoff is for")
	flags.BoolVar(&app.asJSON, "json", false, "with --output or --write, print the file's path as JSON; alone, it is --format json")
	cmd.MarkFlagsMutuallyExclusive("output", "write")
	app.routeFlag(cmd)
	app.agentFlags(cmd)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) (err error) {
		if o.request.ID, err = optionalID(args); err != nil {
			return err
		}
		if app.asJSON && o.toStdout() && !flags.Changed("format") {
			o.request.Format = formats.JSON
		}
		o.request.Budget = *o.budget
		if err := o.check(app.asJSON); err != nil {
			return usageError(cmd, err)
		}
		file, err := exports.Of(ws, o.request)
		if err != nil {
			return err
		}
		return app.deliver(ws, file, o)
	})
	return cmd
}

func (o *exportOptions) toStdout() bool { return !o.write && (o.output == "" || o.output == "-") }

// check refuses a flag that would have no effect.
func (o *exportOptions) check(asJSON bool) error {
	switch format := o.request.Format; {
	case asJSON && o.toStdout() && format != formats.JSON && format != formats.Handoff:
		return fmt.Errorf("the %s form is Markdown; for JSON use --format json or handoff", format)
	case *o.budget != 0 && format != formats.Brief:
		return errors.New("--budget is for the brief; the other forms hold everything")
	case o.request.To != "" && format != formats.Handoff:
		return errors.New("--to is for --format handoff")
	case o.force && !o.write:
		return errors.New("--force is for --write")
	}
	return nil
}

func (a *App) deliver(ws *workspace.Workspace, file exports.File, o exportOptions) (err error) {
	path := o.output
	switch {
	case o.toStdout():
		a.write(string(file.Data))
		return nil
	case o.write:
		path, err = filepath.Join(ws.Place.Tree, file.Path), exports.Write(ws, file, o.force)
		if errors.Is(err, exports.ErrNotOurs) {
			err = fmt.Errorf("%w; `ckpt import` takes it in, --force replaces it, and --output writes elsewhere", err)
		}
	default:
		err = writeOutput(path, file.Data)
	}
	if err != nil {
		return err
	}
	written := struct {
		Format formats.Format `json:"format"`
		Path   string         `json:"path"`
	}{o.request.Format, path}
	return a.answer(written, func() { a.printf("Wrote %s\n", path) })
}

// writeOutput replaces a file in one step. A device or a pipe is written to, never replaced.
func writeOutput(path string, data []byte) error {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir(), strings.HasSuffix(path, "/"):
		return fmt.Errorf("%s is a folder; name a file", path)
	case err == nil && !info.Mode().IsRegular():
		return os.WriteFile(path, data, exports.Mode)
	}
	return atomicfile.Update(path, data, exports.Mode)
}
