package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ckpt/config"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

// offError says that nothing may be stored in some place.
type offError struct {
	// source is the file or variable that says so.
	source string
	// fault is what is wrong with the settings, or nil if they turn ckpt off.
	fault error
}

func (e *offError) Error() string {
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
	return &offError{problems[i].Source, problems.Between(config.Unsafe, config.Unsafe)}
}

// Off returns an error if ckpt is off here, or in the named session, whose client may not pass its variables on.
func (e *Engine) Off(session string) error {
	if e.Config.Disable {
		return &offError{source: e.Config.DisabledBy}
	}
	if session != "" {
		if open := offlog.Read(e.Paths.Off(), session).Open; open != nil && open.Cause == offlog.Hash(config.DisableVariable) {
			return &offError{source: config.DisableVariable}
		}
	}
	return nil
}

// onlyIfOn takes an engine that is off for an error.
func onlyIfOn(e *Engine, err error) (*Engine, error) {
	if err != nil {
		return nil, err
	}
	return e, e.Off("")
}

// strayed reports whether a live session's folder is gone, and with it the settings that its text must pass.
// Only its hooks know where it is now.
func (e *Engine) strayed(row store.Session) bool { return !disk.Exists(row.Tree) && e.live(row) }

// PassOver answers a signal whose work failed with err. If that is because ckpt is off, it records the fact,
// and tells the user of a fault in the settings, once in a session. Any other error is returned as it is.
func (o Options) PassOver(signal harness.Signal, err error) (harness.Reply, error) {
	off, isOff := errors.AsType[*offError](err)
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
			open.Since = o.Now().Add(-hookLag)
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
func (o Options) recordOff(session string, off *offError, change func(open *offlog.Open, begins bool)) error {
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

// cameOn returns the latest time at which ckpt can have come on again, when a hook finds that it has.
// If a settings file was changed between turns, its time tells, or that of its folder if it is gone.
func (e *Engine) cameOn(open *offlog.Open, signal harness.Signal) time.Time {
	if open.Rest.IsZero() || signal.Moment == harness.Start {
		return e.Now()
	}
	files := []string{e.Paths.File()}
	for _, folder := range worktree.Around(cmp.Or(signal.Dir, e.Place.Tree)) {
		files = append(files, filepath.Join(folder, config.ProjectFile))
	}
	for _, file := range files {
		if offlog.Hash(file) != open.Cause {
			continue
		}
		for _, path := range []string{file, filepath.Dir(file)} {
			if info, err := os.Stat(path); err == nil && info.ModTime().After(open.Rest.Add(-time.Second)) {
				return e.notLater(latestOf(info.ModTime(), open.Rest))
			}
		}
	}
	return e.Now()
}

func latestOf(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
