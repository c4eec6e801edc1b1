package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ckpt/internal/cli/view"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/status"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/store"
	"ckpt/internal/sys/atomicfile"
)

const usualReportLength = 500

func reportCommand(app *App) *cobra.Command {
	var filter store.Filter
	cmd := &cobra.Command{
		Use:   "report [SESSION]",
		Short: "Write this work tree's history as one HTML file",
		Long: "Write one self-contained HTML file with the pieces of work, their rules and decisions, and each checkpoint's\n" +
			"brief and changes, and print its path.\nOnly you can read it. It goes to the folder for temporary files unless --output says where.\n" +
			sessionHelp,
		Example:           "  ckpt report\n  ckpt report 5f1c09ab --output session.html",
		Args:              arguments(0, 1),
		ValidArgsFunction: app.completeSessions,
	}
	output := cmd.Flags().StringP("output", "o", "", "write to this `file`, or to stdout if it is -")
	complete(cmd, "output", cobra.FixedCompletions([]cobra.Completion{"html"}, cobra.ShellCompDirectiveFilterFileExt))
	cmd.Flags().StringVar(&filter.Route, "route", "", "only this `route`")
	complete(cmd, "route", app.completeRoutes)
	limitFlag(cmd, &filter.Limit, usualReportLength)
	cmd.RunE = app.run(func(ws *workspace.Workspace, args []string) (err error) {
		if filter.Session, err = optionalSession(args); err != nil {
			return err
		}
		report, err := status.Report(ws, filter)
		if err != nil {
			return err
		}
		page, err := view.Report(report)
		if err != nil {
			return err
		}
		if *output == "-" {
			app.write(string(page))
			return nil
		}
		path, err := writeReport(*output, exports.ReportPattern(ws), page)
		if err != nil {
			return fmt.Errorf("write the report: %w", err)
		}
		app.printf("%s\n", path)
		return nil
	})
	return cmd
}

// writeReport puts a page at path, or in a new temporary file named by pattern if that is empty, and returns where it is.
func writeReport(path, pattern string, page []byte) (string, error) {
	if path == "" {
		file, err := os.CreateTemp("", pattern)
		if err != nil {
			return "", err
		}
		_, err = file.Write(page)
		return file.Name(), errors.Join(err, file.Close())
	}
	target := path
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return "", fmt.Errorf("%s is not a file; name one, or use --output - for stdout", path)
		}
		if info.Size() > 0 && !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".htm") {
			return "", fmt.Errorf("%s exists, and only an .html file is replaced; choose another name", path)
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return "", err
		}
	} else if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return "", err
	}
	return path, atomicfile.Write(target, page, 0o600)
}
