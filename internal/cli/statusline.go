package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"ckpt/internal/cli/view"
	"ckpt/internal/engine/status"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/sys/bounded"
)

const (
	// gaugeWait is how long a stdin that is open may stay silent, and lineWait how long the rest may take.
	gaugeWait = 500 * time.Millisecond
	lineWait  = 1500 * time.Millisecond
	// maxGauge is a thousand times what the client sends.
	maxGauge = 2 << 20
)

func statuslineCommand(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Print one line for Claude Code's status bar",
		Long: "Print one line for Claude Code's status bar, from the JSON that it gives on stdin. Without that, the line\n" +
			"is about this work tree's most recently active session. ckpt never installs it: set it yourself.",
		Example: "  ckpt statusline\n\n  # In ~/.claude/settings.json:\n" +
			`  "statusLine": {"type": "command", "command": "ckpt statusline --color"}`,
		Args:              arguments(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	color := cmd.Flags().Bool("color", false, "use colour even in a pipe, which is what the status bar reads")
	cmd.Run = func(*cobra.Command, []string) {
		terminal, gauge := app.terminal(), app.readGauge()
		terminal.Color = terminal.Color || *color && app.Env.Get("NO_COLOR") == ""
		line, err := bounded.Run(lineWait, func() (string, error) { return app.statusLine(terminal, gauge) })
		if err != nil {
			line = terminal.StatusNote(gauge.Tokens, gauge.CompactsAt, "run `ckpt doctor`")
		}
		fmt.Fprint(app.Stdout, line) // A status bar that has stopped reading wants no complaint.
	}
	return cmd
}

// readGauge returns what the client says on stdin, which is nothing if no JSON comes promptly.
func (a *App) readGauge() harness.Gauge {
	if isTerminal(a.Stdin) {
		return harness.Gauge{}
	}
	gauge, _ := bounded.Run(gaugeWait, func() (harness.Gauge, error) {
		var payload json.RawMessage
		err := json.NewDecoder(io.LimitReader(a.Stdin, maxGauge)).Decode(&payload)
		return agents.Gauge(payload, a.Env.Get), err
	})
	return gauge
}

// statusLine has a workspace of its own, since it may still be running when the command ends.
func (a *App) statusLine(terminal view.Terminal, gauge harness.Gauge) (string, error) {
	options, err := a.options()
	if err != nil {
		return "", err
	}
	options.Report, options.LockTimeout = func(error) {}, lineWait/2
	ws, err := workspace.New(options, cmp.Or(gauge.Dir, "."))
	if err != nil {
		return "", err
	}
	defer func() { _ = ws.Close() }()
	if ws.Config.Disable {
		return terminal.StatusNote(gauge.Tokens, gauge.CompactsAt, "off"), nil
	}
	live, err := status.OfGauge(ws, gauge)
	switch {
	case err != nil:
		return "", err
	case live != nil:
		return terminal.StatusLine(*live), nil
	case gauge.Session != "":
		return terminal.StatusNote(gauge.Tokens, gauge.CompactsAt, "not following this session"), nil
	}
	return terminal.StatusNote(0, 0, "no live session"), nil
}
