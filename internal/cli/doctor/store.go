package doctor

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"ckpt/internal/engine/upkeep"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/wording"
)

func (x *exam) checkStore() {
	const area = "store"
	options := x.Engine
	options.Report = func(err error) {
		x.note(area, Warning, err.Error(), "It was mended or passed over. If it comes back, check the disk.")
	}
	// The store's settings are the user's alone, so a project's broken file is no obstacle.
	ws, err := workspace.New(options, "")
	if err != nil {
		x.note(area, Warning, "not checked: the settings that say how to open it are broken", "Correct them and run `ckpt doctor` again.")
		return
	}
	health, err := upkeep.CheckStore(ws, x.Repair)
	if err != nil {
		_ = ws.Close()
		x.storeFault(err)
		return
	}
	x.ws = ws
	if health.Unwritable != nil {
		x.storeFault(fmt.Errorf("nothing can be saved: %w", health.Unwritable))
	}
	if x.Repair && !health.Found.Sound() {
		x.note(area, OK, "repaired: "+faults(health.Found), "")
	}
	switch {
	case !health.Left.Sound() && x.Repair:
		x.note(area, Failure, "still "+faults(health.Left), "Check the disk, then run `ckpt doctor --repair` again.")
	case !health.Left.Sound():
		x.note(area, Failure, faults(health.Left), "Run `ckpt doctor --repair`. It rebuilds the index and sets damaged files aside.")
	default:
		x.note(area, OK, fmt.Sprintf("%s and %s verified in %s", wording.Count(health.Left.Checkpoints, "checkpoint"), wording.Count(health.Left.Notes, "note"), options.Paths.Store), "")
	}
	if disk.Remote(options.Paths.Store) {
		x.note(area, OK, "it is on a network disk, which is slower and must have working file locks; CKPT_HOME can name a local folder", "")
	}
	x.checkKey(health.Encrypted)
	x.checkQuota(health.Usage.Bytes)
}

func (x *exam) storeFault(err error) {
	area, remedy := "store", "Make "+x.Engine.Paths.Store+" a folder that you can write, on a disk with free space. Nothing already saved is lost."
	client, sandboxed := agents.Sandbox(x.Engine.Env.Get)
	switch {
	case errors.Is(err, store.ErrKey):
		area, remedy = "key", "Put the store's key back or unlock the keychain. Until then nothing is saved or restored."
	case errors.Is(err, store.ErrPlain):
		area, remedy = "key", "Run `ckpt encrypt`, or set encryption.enabled to false."
	case errors.Is(err, store.ErrNewer):
		remedy = "Install the newer ckpt. The store was not touched."
	case errors.Is(err, store.ErrBusy):
		remedy = "End the process that holds the lock, or wait for it."
	case sandboxed:
		remedy = client.Title + "'s sandbox keeps its shell out of the store. Run `ckpt doctor` in your own terminal."
	}
	x.note(area, Failure, err.Error(), remedy)
}

func faults(report store.Report) string {
	var parts []string
	if len(report.Corrupt) > 0 {
		parts = append(parts, "corrupt: "+few(report.Corrupt))
	}
	if len(report.Damaged) > 0 {
		parts = append(parts, "damaged or missing: "+few(report.Damaged))
	}
	if report.Unindexed > 0 {
		parts = append(parts, "not in the index: "+wording.Count(report.Unindexed, "checkpoint"))
	}
	return strings.Join(parts, "; ")
}

func (x *exam) checkKey(encrypted bool) {
	const area = "key"
	file := x.config.Encryption.KeyFile
	info, err := os.Stat(file)
	switch {
	case !encrypted:
		x.note(area, OK, "none needed: the store is not encrypted", "")
	case err != nil:
		x.note(area, OK, "the key in the keychain opens the store", "")
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		x.note(area, Warning, "other users have access to "+file, "Set its mode to 600.")
	default:
		x.note(area, OK, "the key in "+file+" opens the store", "")
	}
}

func (x *exam) checkQuota(used int64) {
	const area = "quota"
	switch limit := int64(x.config.Quota.MaxSize); {
	case limit == 0:
		x.note(area, OK, wording.Bytes(used)+" used, with no limit", "")
	case used > limit:
		x.note(area, Warning, wording.Bytes(used)+" used, over the limit of "+wording.Bytes(limit),
			"Run `ckpt prune`. It keeps notes and explicit saves: forget some, or raise quota.max_size.")
	default:
		x.note(area, OK, wording.Bytes(used)+" used of "+wording.Bytes(limit), "")
	}
}
