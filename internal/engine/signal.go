package engine

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/store/watchdog"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/process"
)

// maxSessionID is the limit of a session id's length.
const maxSessionID = 200

// maxClosing bounds the closing message that is kept until the transcript has it.
const maxClosing = 64 << 10

// Handle does what a hook's signal calls for. It sends the reply before any upkeep, which may overrun the
// hook's deadline, and even if it fails: a brief is still given when the store cannot be written.
func (e *Engine) Handle(agent harness.Agent, signal harness.Signal, send func(harness.Reply) error) error {
	defer e.DeferChores()()
	reply, err := e.handle(agent, signal)
	if _, off := errors.AsType[*offError](err); off {
		reply, err = e.PassOver(signal, err)
	}
	return errors.Join(err, send(reply))
}

// afterReply does a chore now or, in a hook, once the reply has been sent.
func (e *Engine) afterReply(chore func()) {
	if e.shared.replying {
		e.shared.chores = append(e.shared.chores, chore)
	} else {
		chore()
	}
}

func (e *Engine) handle(agent harness.Agent, signal harness.Signal) (harness.Reply, error) {
	if signal.Moment == harness.Other {
		return harness.Reply{}, nil
	}
	e, err := onlyIfOn(e.whereItIs(signal))
	if err != nil {
		return harness.Reply{}, err
	}
	if id := signal.Session; id == "" || len(id) > maxSessionID || e.Clean(id) != id {
		return harness.Reply{}, fmt.Errorf("the payload has no usable session_id (up to %d printable characters)", maxSessionID)
	}
	var reply harness.Reply
	switch {
	case signal.Moment == harness.BeforeCommand:
		reply, err = e.beforeCommand(agent, signal)
	case !signal.Subagent:
		if signal.Moment == harness.Start && signal.Cause == harness.Resume {
			e.markRepository()
		}
		_, err = e.update(signal.Session, agent.Name(), func(t *tracked) error {
			own, err := onlyIfOn(e.whereItBegan(t))
			if err == nil {
				err = own.hear(t, agent, &signal)
			}
			if err != nil {
				return err
			}
			own.noteForWriter(t, agent, signal.Moment)
			reply, err = own.answer(t, signal)
			return err
		})
	}
	if errors.Is(err, store.ErrForgotten) {
		return harness.Reply{}, nil
	}
	if err == nil {
		e.afterReply(func() { e.summonWatcher(signal.Moment) })
	}
	return reply, err
}

// whereItIs adds the opt-outs and patterns of the folder that the session has gone to.
func (e *Engine) whereItIs(signal harness.Signal) (*Engine, error) {
	if e.Config.Disable || signal.Cwd == "" || signal.Cwd == signal.Dir {
		return e, nil
	}
	return e.amid(cmp.Or(signal.Dir, e.Place.Tree), e.Env, signal.Cwd)
}

// whereItBegan returns the engine for a session's own work tree, with that tree's settings and code,
// although the client may since have changed folder.
func (e *Engine) whereItBegan(t *tracked) (*Engine, error) {
	if t.Tree == e.Place.Tree || !disk.Exists(t.Tree) {
		return e, nil
	}
	return e.at(t.Place, e.Env, e.Place.Tree)
}

// summonWatcher starts a watcher where there is none, as when a session outlasts an idle spell.
func (e *Engine) summonWatcher(moment harness.Moment) {
	if moment == harness.Start || moment == harness.End {
		watchdog.Wake(e.Paths)
	}
	// A command only brings a watcher back, so that a harmless one never makes a store.
	needed := moment != harness.End || e.Config.Writer.Enabled
	if e.Config.Watch.Autostart && needed && (moment != harness.BeforeCommand || disk.Exists(e.Paths.Run())) {
		e.report(watchdog.Start(e.Paths, e.Env))
	}
}

// hear records what a signal says about its session, and catches the session up.
func (e *Engine) hear(t *tracked, agent harness.Agent, signal *harness.Signal) error {
	turnHidden, err := e.comeOn(t, *signal)
	if err != nil {
		return err
	}
	if turnHidden {
		signal.LastMessage = ""
	}
	t.ledger.Folders = slices.Compact(slices.DeleteFunc([]string{signal.Dir, signal.Cwd}, func(dir string) bool { return dir == "" || dir == t.Tree }))
	t.ledger.Hooked, t.ledger.Settings = e.Now(), e.Env.Recorded()
	if signal.Transcript != "" && !signal.Subagent {
		// Other processes, in other folders, read it too.
		absolute, _ := filepath.Abs(signal.Transcript)
		t.Transcript = cmp.Or(absolute, signal.Transcript)
	}
	if signal.PID != t.PID || signal.Moment == harness.Start {
		t.PID, t.ledger.Birth, t.Headless = signal.PID, process.Birth(signal.PID), signal.Headless
	}
	if t.Version == 0 {
		t.Headless = signal.Headless
		e.openJournal(t, signal.Moment == harness.Start && signal.Cause != harness.Compact)
	}
	if copied := signal.Cause == harness.Fork || signal.Cause == harness.Resume; t.Version == 0 && copied && signal.Moment == harness.Start {
		if found := e.unheardBeside(t); len(found) > 0 {
			if err := e.keepUnheard(t, slices.Concat(t.unheard, found)); err != nil {
				return err
			}
		}
	}
	e.catchUp(t)
	if t.Parent == "" && t.state.Parent != "" {
		e.report(e.adopt(t, t.state.Parent))
	}
	model, window := cmp.Or(signal.Model, t.state.Model), cmp.Or(signal.Window, t.state.Progress.Window)
	if window != 0 || t.CompactsAt == 0 || model != t.state.Model {
		t.CompactsAt = agent.CompactsAt(model, window, t.Headless, e.Env.Get)
	}
	return nil
}

func (e *Engine) answer(t *tracked, signal harness.Signal) (harness.Reply, error) {
	if signal.Moment == harness.Start {
		return e.start(t, signal)
	}
	if signal.Moment == harness.End {
		t.Ended, t.EndCause, t.ledger.Restores.Cause = e.Now(), string(signal.Cause), ""
		return harness.Reply{}, e.saveIfDue(t, checkpoint.TriggerEnd)
	}
	t.reopen(e.Now())
	switch signal.Moment {
	case harness.BeforeCompact:
		t.ledger.Restores.Cause = ""
		return harness.Reply{}, e.saveIfDue(t, checkpoint.TriggerCompact)
	case harness.TurnEnd:
		return e.endTurn(t, signal)
	default:
		return e.beforeRequest(t, signal)
	}
}

func (e *Engine) endTurn(t *tracked, signal harness.Signal) (harness.Reply, error) {
	message := strings.TrimSpace(t.forgottenFrom(e.Now(), false).Replace(e.Clean(signal.LastMessage), session.Forgotten))
	if hashText(message) == t.ledger.LastProse || len(message) > maxClosing {
		message = ""
	}
	t.ledger.Closing, t.items = &closing{Message: message, Unfinished: signal.Unfinished, At: e.Now()}, nil
	if err := e.saveIfDue(t, checkpoint.TriggerTurn); err != nil || !signal.CanNotify {
		return harness.Reply{}, err
	}
	situation := e.situation(t)
	return harness.Reply{Notice: adviceLine(e.Config.Triggers.Advise(&t.ledger.Marks, situation), situation)}, nil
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
