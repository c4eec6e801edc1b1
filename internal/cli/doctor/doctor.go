// Package doctor finds out whether ckpt really works, and names the remedy where it does not.
// It goes on past every fault, so that one does not hide another.
package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"ckpt/config"
	"ckpt/internal/cli/install"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
)

// Options says what to examine.
type Options struct {
	Engine  workspace.Options
	Install install.Options
	// Dir is the folder whose project settings count.
	Dir string
	// Repair mends the store.
	Repair bool
}

type exam struct {
	Options
	tree   string
	config config.Config
	// workspace is nil while the store cannot be used.
	ws     *workspace.Workspace
	checks []Check
}

// Examine runs every check.
func Examine(options Options) Report {
	x := &exam{Options: options, tree: worktree.Locate(options.Dir).Tree}
	x.checkConfig()
	x.checkStore()
	x.checkAgents()
	x.checkWatcher()
	x.checkWriter()
	x.checkGit()
	x.checkLogs()
	if x.ws != nil {
		_ = x.ws.Close()
	}
	return Report{OK: !slices.ContainsFunc(x.checks, func(c Check) bool { return c.Level == Failure }), Checks: x.checks}
}

func (x *exam) note(area string, level Level, detail, remedy string) {
	x.checks = append(x.checks, Check{area, level, detail, remedy})
}

func (x *exam) age(at time.Time) string { return wording.Age(x.Engine.Now().Sub(at)) }

func (x *exam) checkConfig() {
	const area = "config"
	var problems config.Problems
	x.config, problems = config.Load(x.Engine.Paths, worktree.Around(x.Dir), x.Engine.Env, formats.Names())
	for _, problem := range problems {
		switch problem.Severity {
		case config.Ignored:
			x.note(area, Warning, problem.String(), "Correct it; meanwhile the key is ignored.")
		case config.Invalid:
			x.note(area, Failure, problem.String(), "Correct it; meanwhile hooks ignore the key and commands stop.")
		case config.Unsafe:
			x.note(area, Failure, problem.String(), "Correct it; meanwhile nothing is saved or restored.")
		}
	}
	if x.config.Disable {
		x.note(area, Warning, "ckpt is turned off here", "It is set by "+x.config.DisabledBy+"; remove it there.")
	} else if len(problems) == 0 {
		x.note(area, OK, "all settings are valid; yours go in "+x.Engine.Paths.File(), "")
	}
}

func (x *exam) checkWatcher() {
	const area = "watcher"
	status := watchlock.Look(x.Engine.Paths.Run())
	switch {
	case status.Stalled(x.Engine.Now()):
		x.note(area, Failure, fmt.Sprintf("process %d is hung: its last heartbeat was %s", status.PID, x.age(status.Beat)),
			fmt.Sprintf("End process %d; the next hook starts a new watcher.", status.PID))
	case status.Running:
		x.note(area, OK, fmt.Sprintf("process %d, last heartbeat %s", status.PID, x.age(status.Beat)), "")
	case !x.config.Watch.Autostart:
		x.note(area, OK, "not running, and watch.autostart is off: only hooks save", "")
	default:
		x.note(area, OK, "not running; the next hook starts it", "")
	}
}

func (x *exam) checkGit() {
	if _, err := exec.LookPath("git"); err != nil && x.config.Snapshot.Enabled {
		x.note("git", Warning, "git is not on PATH, so checkpoints have no code snapshot", "Install git, or set snapshot.enabled to false.")
	}
}

// few lists the first names and counts the others.
func few(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
