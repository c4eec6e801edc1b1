package cli

import (
	"errors"
	"time"

	"github.com/schollz/progressbar/v3"

	"ckpt/internal/engine/exchange"
	"ckpt/internal/engine/workspace"
)

func (a *App) importHistory(ws *workspace.Workspace) error {
	bar := progressbar.NewOptions(1,
		progressbar.OptionSetWriter(a.Stderr), progressbar.OptionSetVisibility(terminalWidth(a.Stderr) > 0),
		progressbar.OptionSetDescription("Reading past sessions"), progressbar.OptionSetWidth(20),
		progressbar.OptionThrottle(time.Second/10), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	report := ws.Report
	ws.Report = func(err error) {
		_ = bar.Clear()
		report(err)
	}
	// A bar that cannot be drawn is no reason to stop.
	result, err := exchange.ImportHistory(ws, func(done, total int) {
		if total = max(total, 1); total != bar.GetMax() {
			bar.ChangeMax(total)
		}
		_ = bar.Set(done)
	})
	_ = bar.Finish()
	if err != nil {
		return err
	}
	err = a.answer(result, func() {
		a.printf("Past sessions: %d imported, %d known already, %d skipped, %d failed. `ckpt recall QUERY` searches a project's.\n",
			result.Imported, result.Known, result.Skipped, result.Failed)
	})
	if err == nil && result.Failed > 0 && result.Imported+result.Known == 0 {
		return errors.New("no session could be imported; the warnings above give the causes")
	}
	return err
}
