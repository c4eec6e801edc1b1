package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ckpt/config"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/sys/disk"
)

// OffError says that nothing may be stored in some place.
type OffError struct {
	// source is the file or variable that says so.
	source string
	// fault is what is wrong with the settings, or nil if they turn ckpt off.
	fault error
}

func (e *OffError) Error() string {
	if e.fault != nil {
		return e.fault.Error()
	}
	return "ckpt is turned off by " + e.source
}

// unsafe returns the offError for settings that may hide a wish for secrecy, or nil.
func unsafe(problems config.Problems) error {
	i := slices.IndexFunc(problems, func(p config.Problem) bool { return p.Severity == config.Unsafe })
	if i < 0 {
		return nil
	}
	return &OffError{problems[i].Source, problems.Between(config.Unsafe, config.Unsafe)}
}

// Off returns an error if ckpt is off here, or in the named session, whose client may not pass its variables on.
func (ws *Workspace) Off(session string) error {
	if ws.Config.Disable {
		return &OffError{source: ws.Config.DisabledBy}
	}
	if session != "" {
		if open := offlog.Read(ws.Paths.Off(), session).Open; open != nil && open.Cause == offlog.Hash(config.DisableVariable) {
			return &OffError{source: config.DisableVariable}
		}
	}
	return nil
}

// OnlyIfOn takes a workspace that is off for an error.
func OnlyIfOn(ws *Workspace, err error) (*Workspace, error) {
	if err != nil {
		return nil, err
	}
	return ws, ws.Off("")
}

// Strayed reports whether a live session's folder is gone, and with it the settings that its text must pass.
// Only its hooks know where it is now.
func (ws *Workspace) Strayed(row store.Session) bool { return !disk.Exists(row.Tree) && ws.IsLive(row) }

// PassOver answers a signal whose work failed with err. If that is because ckpt is off, it records the fact,
// and tells the user of a fault in the settings, once in a session. Any other error is returned as it is.
func (o Options) PassOver(signal harness.Signal, err error) (harness.Reply, error) {
	off, isOff := errors.AsType[*OffError](err)
	if !isOff || signal.Session == "" {
		return harness.Reply{}, err
	}
	var reply harness.Reply
	err = o.recordOff(signal.Session, off, func(open *offlog.Open, begins bool) {
		switch signal.Moment {
		case harness.TurnEnd, harness.End, harness.Start:
			open.Rest = o.Now()
		default:
			open.Rest = time.Time{}
		}
		if begins && signal.Moment == harness.Start && signal.Cause != harness.Compact {
			open.Since = o.Now().Add(-ledger.HookLag)
		}
		if told := offlog.Hash(off.Error()); off.fault != nil && signal.CanNotify && open.Told != told && !o.Env.Disabled() {
			open.Told = told
			reply.Notice = fmt.Sprintf("ckpt: nothing is saved or restored until this is mended: %.600s", off.Error())
		}
	})
	if reply.Notice != "" {
		err = errors.Join(off, err) // For the log.
	}
	return reply, err
}

// recordOff opens a session's time off, if it is not open, and lets change add to what is known of it.
func (o Options) recordOff(session string, off *OffError, change func(open *offlog.Open, begins bool)) error {
	record := offlog.Read(o.Paths.Off(), session)
	before := record.Open
	open := *cmp.Or(before, &offlog.Open{})
	open.Cause = offlog.Hash(off.source)
	if change(&open, before == nil); before != nil && open == *before {
		return nil
	}
	record.Open = &open
	return offlog.Write(o.Paths.Off(), session, record)
}
