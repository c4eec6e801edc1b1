package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/process"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/worktree"
)

// maxClosing bounds the closing message that is kept until the transcript has it.
const maxClosing = 64 << 10

// Handle does what a hook's signal calls for. It sends the reply before any upkeep, which may overrun the
// hook's deadline, and even if it fails: a brief is still given when the store cannot be written.
func Handle(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal, send func(harness.Reply) error) error {
	defer ws.DeferChores()()
	reply, err := respond(ws, agent, signal)
	if _, off := errors.AsType[*workspace.OffError](err); off {
		reply, err = ws.PassOver(signal, err)
	}
	if signal.Moment == harness.Start && signal.CanNotify && store.CannotWrite(err) {
		reply.Notice = strings.TrimSpace(reply.Notice + "\n" + unwritableNotice(ws.Paths.Store, agent.Traits()))
	}
	return errors.Join(err, send(reply))
}

// unwritableNotice may be the only trace of the fault: the log is in the store, and `ckpt doctor` runs outside a sandbox.
func unwritableNotice(dir string, client harness.Traits) string {
	notice := "ckpt: nothing is being saved, because " + dir + " cannot be written. Run `ckpt doctor`."
	if client.FolderOption != "" {
		notice += fmt.Sprintf(" If %s runs in a sandbox, give it that folder with %s.", client.Title, client.FolderOption)
	}
	return notice
}

func respond(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal) (harness.Reply, error) {
	if signal.Moment == harness.Other {
		return harness.Reply{}, nil
	}
	ws, err := workspace.OnlyIfOn(whereItIs(ws, signal))
	if err != nil {
		return harness.Reply{}, err
	}
	if id := signal.Session; id == "" || len(id) > workspace.MaxSessionID || ws.Clean(id) != id {
		return harness.Reply{}, fmt.Errorf("the payload has no usable session_id (up to %d printable characters)", workspace.MaxSessionID)
	}
	var reply harness.Reply
	switch {
	case signal.Moment == harness.BeforeCommand:
		reply, err = beforeCommand(ws, agent, signal)
	case signal.Moment == harness.SubagentStart:
		reply, err = startSubagent(ws, agent, signal)
	case !signal.Subagent:
		if signal.Moment == harness.Start && signal.Cause == harness.Resume {
			ws.MarkRepository()
		}
		if signal.Moment == harness.Start && signal.Cause != harness.Compact && !signal.Headless {
			defer ws.StartStatus()()
		}
		var t *Tracked
		t, err = updateSignalled(ws, agent, signal, func(t *Tracked) error {
			own, err := workspace.OnlyIfOn(whereItWorks(ws, t, signal.Cwd))
			if err == nil {
				err = takeSignal(own, t, agent, &signal)
			}
			if err != nil {
				return err
			}
			if signal.Moment == harness.Start && signal.Cause != harness.Compact {
				t.Ledger.Work.Changed = false // What it changed before it was away was not changed on this branch.
			}
			if signal.Moment != harness.BeforeRequest || t.Ledger.Work.Changed {
				lookAtBranch(own, t)
			}
			noteForWriter(own, t, agent, signal.Moment)
			reply, err = answer(own, t, signal)
			return err
		})
		if err == nil {
			reply.Notice = strings.TrimSpace(t.rules.News(ws, t.Project) + "\n" + reply.Notice)
		}
	}
	if errors.Is(err, store.ErrForgotten) {
		return harness.Reply{}, nil
	}
	if err == nil {
		ws.AfterReply(func() { summonWatcher(ws, signal.Moment) })
	}
	return reply, err
}

// updateSignalled is Update for a signal's session or, if that was forgotten, for its sequel.
func updateSignalled(ws *workspace.Workspace, agent harness.Agent, signal harness.Signal, change func(*Tracked) error) (*Tracked, error) {
	t, err := Update(ws, signal.Session, agent.Name(), change)
	if !errors.Is(err, store.ErrForgotten) {
		return t, err
	}
	id, err := ws.Sequel(agent, signal)
	if err != nil {
		return nil, err
	}
	return Update(ws, id, agent.Name(), change)
}

// whereItIs adds the opt-outs and patterns of the folder that the session has gone to.
func whereItIs(ws *workspace.Workspace, signal harness.Signal) (*workspace.Workspace, error) {
	if ws.Config.Disable || signal.Cwd == "" || signal.Cwd == signal.Dir {
		return ws, nil
	}
	return ws.Amid(cmp.Or(signal.Dir, ws.Place.Tree), ws.Env, signal.Cwd)
}

// whereItWorks returns the workspace for a session's own work tree, with that tree's settings and code. A session
// that has gone to another work tree of its repository now belongs there; one that has left the repository does not.
func whereItWorks(ws *workspace.Workspace, t *Tracked, folder string) (*workspace.Workspace, error) {
	moved := false
	if folder != "" && folder != t.Tree {
		if to := worktree.Locate(folder); to.GitDir != "" && to.Project == t.Project && to.Tree != t.Tree {
			t.Tree, t.items, moved = to.Tree, nil, true
		}
	}
	var err error
	if t.Tree != ws.Place.Tree && disk.Exists(t.Tree) {
		ws, err = ws.At(t.Place, ws.Env, ws.Place.Tree)
	}
	if moved && err == nil {
		baselineNotes(ws, t, true)
	}
	return ws, err
}

// summonWatcher starts a watcher where there is none, as when a session outlasts an idle spell.
func summonWatcher(ws *workspace.Workspace, moment harness.Moment) {
	if moment == harness.Start || moment == harness.End {
		watchlock.Wake(ws.Paths.Run())
	}
	// A command only brings a watcher back, so that a harmless one never makes a store.
	needed := moment != harness.End || ws.Config.Writer.Enabled
	if ws.Config.Watch.Autostart && needed && (moment != harness.BeforeCommand || disk.Exists(ws.Paths.Run())) {
		ws.Warn(watchlock.Start(ws.Paths.Run(), "ckpt-watch", ws.Paths.Flags(), ws.Env))
	}
}

// takeSignal records what a signal says about its session, and catches the session up.
func takeSignal(ws *workspace.Workspace, t *Tracked, agent harness.Agent, signal *harness.Signal) error {
	turnHidden, err := comeOn(ws, t, *signal)
	if err != nil {
		return err
	}
	if turnHidden {
		signal.LastMessage = ""
	}
	t.Ledger.Folders = slices.Compact(slices.DeleteFunc([]string{signal.Dir, signal.Cwd}, func(dir string) bool { return dir == "" || dir == t.Tree }))
	t.Ledger.Hooked, t.Ledger.Settings = ws.Now(), ws.Env.Recorded()
	if signal.Transcript != "" && !signal.Subagent {
		// Other processes, in other folders, read it too.
		absolute, _ := filepath.Abs(signal.Transcript)
		t.Transcript = cmp.Or(absolute, signal.Transcript)
	}
	if signal.PID != t.PID || signal.Moment == harness.Start {
		t.PID, t.Ledger.Birth, t.Headless = signal.PID, process.Birth(signal.PID), signal.Headless
	}
	if t.Version == 0 {
		t.Headless = signal.Headless
		baselineNotes(ws, t, signal.Moment == harness.Start && signal.Cause != harness.Compact)
	}
	if copied := signal.Cause == harness.Fork || signal.Cause == harness.Resume; t.Version == 0 && copied && signal.Moment == harness.Start {
		if found := offBeside(ws, t, agent, signal.Cause); len(found) > 0 {
			if err := keepOffTimes(ws, t, slices.Concat(t.OffTimes, found)); err != nil {
				return err
			}
		}
	}
	// A request comes too often to read them at each, and they seldom change within a turn.
	limiter, newLimits := agent.(harness.Limiter)
	if newLimits = newLimits && (signal.Moment != harness.BeforeRequest || t.Version == 0); newLimits {
		t.Ledger.Limits = limiter.Limits(cmp.Or(signal.Dir, t.Tree), t.PID, ws.Env.Get)
	}
	CatchUp(ws, t)
	if signal.Moment == harness.Start && (signal.Cause == harness.Startup || signal.Cause == harness.Clear) && !t.Reading.Behind {
		t.MarkRead()
	}
	if t.Parent == "" && t.State.Parent != "" {
		ws.Warn(followParent(ws, t, t.State.Parent))
	}
	model, window := cmp.Or(signal.Model, t.State.Model), cmp.Or(signal.Window, t.State.Progress.Window)
	if newLimits || window != 0 || t.CompactsAt == 0 || model != t.State.Model {
		t.CompactsAt = agent.CompactsAt(model, window, t.Headless, t.Ledger.Limits)
	}
	return nil
}

func answer(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (harness.Reply, error) {
	if signal.Moment == harness.Start {
		return start(ws, t, signal)
	}
	if signal.Moment == harness.End {
		t.Ended, t.EndCause, t.Ledger.Restores.Cause = ws.Now(), string(signal.Cause), ""
		return harness.Reply{}, saveIfDue(ws, t, checkpoint.TriggerEnd)
	}
	t.reopen(ws.Now())
	switch signal.Moment {
	case harness.BeforeCompact:
		// A compaction that was answered as it began may have failed, and must not stand for this one.
		given := &t.Ledger.Restores
		given.Cause, given.Compactions = "", min(given.Compactions, t.State.Progress.Compactions)
		return harness.Reply{}, saveIfDue(ws, t, checkpoint.TriggerCompact)
	case harness.TurnEnd:
		return endTurn(ws, t, signal)
	default:
		return beforeRequest(ws, t, signal)
	}
}

func endTurn(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (harness.Reply, error) {
	message := strings.TrimSpace(t.forgottenFrom(ws.Now(), false).Replace(ws.Clean(t.Ledger.Position.Secrets.Hide(signal.LastMessage)), session.Forgotten))
	if workspace.HashText(message) == t.Ledger.LastProse || len(message) > maxClosing {
		message = ""
	}
	t.Ledger.Closing, t.items = &ledger.Closing{Message: message, Unfinished: signal.Unfinished, At: ws.Now()}, nil
	if err := saveIfDue(ws, t, checkpoint.TriggerTurn); err != nil || !signal.CanNotify {
		return harness.Reply{}, err
	}
	t.rules.WillTell = true
	situation := Situation(ws, t)
	return harness.Reply{Notice: adviceLine(ws.Config.Triggers.Advise(&t.Ledger.Marks, situation), situation)}, nil
}

func adviceLine(advice policy.Advice, s policy.Situation) string {
	share := 100 * s.Tokens / max(s.CompactsAt, 1)
	switch advice {
	case policy.PlanRestart:
		return fmt.Sprintf("ckpt: the context is %d%% of the way to compaction. Plan a restart (/clear) at the next break; the work is saved.", share)
	case policy.RestartFull:
		return fmt.Sprintf("ckpt: the context is %d%% of the way to compaction and over an hour old. Restart now (/clear); the work is saved.", share)
	case policy.RestartWorn:
		return "ckpt: the same failure or correction keeps coming back. Restart now (/clear); the work is saved."
	default:
		return ""
	}
}

// Endpoint is a hash of where this environment has a client send its requests. It is 0 for the usual place.
func Endpoint(ws *workspace.Workspace, client harness.Asker) (sum uint64) {
	for _, name := range client.EndpointVariables() {
		if value := ws.Env.Get(name); value != "" {
			sum += workspace.HashText(name, value)
		}
	}
	return sum
}

// noteForWriter is all that a hook does for the writer.
func noteForWriter(ws *workspace.Workspace, t *Tracked, agent harness.Agent, moment harness.Moment) {
	if client, ok := agent.(harness.Asker); ok {
		t.Ledger.Endpoint = Endpoint(ws, client)
	}
	if !ws.Config.Writer.Enabled {
		return
	}
	if moment == harness.BeforeCompact {
		t.Ledger.Writing.Compacting = t.State.Mark().Order
	}
	if moment == harness.BeforeCompact || moment == harness.TurnEnd {
		ws.AfterReply(func() { watchlock.Wake(ws.Paths.Run()) })
	}
}
