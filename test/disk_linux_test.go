package test

import (
	"bufio"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
)

// smallDisk is a file system of the test's own in place of the store's folder. Only the programs that
// it runs see it.
type smallDisk struct {
	storeUser
	enter []string
}

func onSmallDisk(u storeUser) smallDisk {
	return onOwnDisk(u, `mount -t tmpfs -o size=3m none "$CKPT_HOME" && cp -a "$CKPT_HOME.seed/." "$CKPT_HOME" && echo ready && exec cat`)
}

// onOwnDisk moves the store to $CKPT_HOME.seed. The script mounts the disk, prints a line, and lasts as long as its input.
func onOwnDisk(u storeUser, script string) smallDisk {
	u.ok(os.Rename(u.Store, u.Store+".seed"))
	u.ok(os.Mkdir(u.Store, 0o700))
	holder := u.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script)
	stdin, err := holder.StdinPipe()
	u.ok(err)
	stdout, err := holder.StdoutPipe()
	u.ok(err)
	_, missing := exec.LookPath("nsenter")
	if missing != nil || holder.Start() != nil {
		u.T.Skip("unshare and nsenter are needed")
	}
	u.T.Cleanup(func() { _, _ = stdin.Close(), holder.Wait() })
	if !bufio.NewScanner(stdout).Scan() {
		u.T.Skip("this system gives a user no mount namespace")
	}
	return smallDisk{u, []string{"--target", fmt.Sprint(holder.Process.Pid), "--user", "--mount", "--preserve-credentials", "env", "--chdir", u.Project}}
}

func (d smallDisk) run(stdin string, command ...string) testbed.Result {
	return d.Exec(stdin, "nsenter", append(d.enter[:len(d.enter):len(d.enter)], command...)...)
}

func (d smallDisk) ckpt(args ...string) testbed.Result {
	return d.run("", append([]string{testbed.Binary("ckpt")}, args...)...)
}

func (d smallDisk) sh(script string) {
	d.T.Helper()
	if result := d.run("", "sh", "-c", script); result.Code != 0 {
		d.T.Fatalf("%s: %s", script, result.Stderr)
	}
}

// wantReadable checks all that must work while nothing can be written.
func (d smallDisk) wantReadable(advice string) {
	d.T.Helper()
	d.wantWork(d.ckpt("show").Stdout)
	found := d.ckpt("recall", "cents")
	testbed.Has(d.T, found.Stdout+found.Stderr, "Amounts are always in cents")
	s := d.Session("claude")
	start := d.run(string(s.OnStart(harness.Startup)), testbed.Binary("ckpt-hook"), "--agent", s.Agent)
	d.wantWork(start.Stdout)
	for _, command := range []string{"save", "remember"} {
		result := d.ckpt(command, "not stored")
		if testbed.Has(d.T, result.Stderr, advice); result.Code == 0 || start.Code != 0 {
			d.T.Errorf("%s exited with %d and the hook with %d", command, result.Code, start.Code)
		}
	}
}

func (d smallDisk) wantRecovered() {
	d.T.Helper()
	testbed.Has(d.T, d.ckpt("save", "stored again").Stdout, "Saved")
	shown := d.ckpt("show").Stdout
	d.wantWork(shown)
	testbed.Lacks(d.T, shown+d.ckpt("recall", "recent").Stdout, "not stored")
	d.sh(`cp -a "$CKPT_HOME" "$CKPT_HOME.after"`)
	d.Store += ".after"
	d.wantSound()
}

const fillDisk = `! cat /dev/zero >>"$CKPT_HOME/filler"`

func TestFullDiskLosesNothing(t *testing.T) {
	plainAndEncrypted(t, func(_ *testing.T, u storeUser) {
		u.worked()
		d := onSmallDisk(u)
		d.sh(fillDisk)
		d.wantReadable("disk is full")
		d.sh(`rm "$CKPT_HOME"/*/index.db*;` + fillDisk)
		d.wantReadable("disk is full")
		d.sh(`rm "$CKPT_HOME/filler"`)
		d.wantRecovered()
	})
}

// The disk fills at each point of a save in turn.
func TestDiskThatFillsDuringASave(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	d := onSmallDisk(storeUser{u.With("CKPT_SNAPSHOT_ENABLED=false")})
	for free := 4; ; free += 12 {
		d.sh(fmt.Sprintf(`%s; truncate -s -%dK "$CKPT_HOME/filler"`, fillDisk, free))
		result := d.ckpt("save", "at last")
		if saved := strings.Contains(d.ckpt("show").Stdout, "at last"); saved != (result.Code == 0) || free > 1000 {
			t.Fatalf("with %d KB free: shown %v, %+v", free, saved, result)
		} else if saved {
			break
		}
		testbed.Has(t, result.Stderr, "disk is full")
	}
	d.sh(`rm "$CKPT_HOME/filler"`)
	d.wantRecovered()
}

func TestPruneWorksOnAFullDisk(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	s := u.worked()
	u.inspect(func(db *store.Store) {
		for range 3 {
			noise := make([]byte, 200<<10)
			rand.Read(noise)
			cp := &checkpoint.Checkpoint{Meta: u.Checkpoints()[0], Items: []checkpoint.Item{{Text: hex.EncodeToString(noise)}}}
			cp.ID = checkpoint.NewID(cp.Created)
			u.ok(db.Commit(store.Change{Checkpoint: cp}))
		}
	})
	u.turn(s, "Go on.", "later.go")
	d := onSmallDisk(storeUser{u.With("CKPT_QUOTA_PER_SESSION=1")})
	d.sh(fillDisk)
	result := d.ckpt("prune")
	testbed.Has(t, result.Stdout+result.Stderr, "Removed 4 checkpoints")
	d.sh(`rm "$CKPT_HOME/filler"`)
	d.wantRecovered()
}

func TestReadOnlyStoreCanStillBeRead(t *testing.T) {
	plainAndEncrypted(t, func(_ *testing.T, u storeUser) {
		u.worked()
		d := onSmallDisk(u)
		for _, before := range []string{":", `"` + testbed.Binary("ckpt") + `" recall invoice`, `rm -f "$CKPT_HOME"/*.lock "$CKPT_HOME"/*/*.db*`} {
			d.sh(before + ` && mount -o remount,bind,ro "$CKPT_HOME"`)
			d.wantReadable("permissions")
			d.sh(`mount -o remount,bind,rw "$CKPT_HOME"`)
		}
		d.wantRecovered()
	})
}

// As under Gemini CLI's sandbox on macOS, the log cannot be written either.
func TestASandboxedSessionGetsItsBriefAndTheUserIsTold(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	d := onSmallDisk(u)
	start := func() string {
		return d.run(string(d.Session("gemini").OnStart(harness.Startup)), testbed.Binary("ckpt-hook"), "--agent", "gemini").Stdout
	}
	testbed.Lacks(t, start(), "nothing is being saved")
	d.sh(`mount -o remount,bind,ro "$CKPT_HOME"`)
	reply := start()
	d.wantWork(reply)
	testbed.Has(t, gjson.Get(reply, "systemMessage").Str, "nothing is being saved", u.Store, "--include-directories")
}

func TestStoreWithoutWritePermission(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	u.Ckpt("recall", "invoice")
	d := onSmallDisk(u)
	d.sh(`chmod -R a-w "$CKPT_HOME"`)
	// A further user namespace takes away the right to ignore modes.
	ordinary := smallDisk{u, append(d.enter, "unshare", "--user")}
	ordinary.wantReadable("permissions")
	d.sh(`chmod -R u+w "$CKPT_HOME"`)
	d.wantRecovered()
}

func TestEveryEventSurvivesAFullDisk(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	s := u.worked()
	d := onSmallDisk(u)
	d.sh(fillDisk)
	for _, payload := range everyPayload(s) {
		if result := d.run(string(payload), testbed.Binary("ckpt-hook"), "--agent", s.Agent); result.Code != 0 || result.Stderr != "" {
			t.Errorf("%s gave %+v", payload, result)
		}
	}
	testbed.Has(t, d.ckpt("doctor").Stdout, "no space left")
}

// FUSE stands for NFS, which needs a server: ckpt treats them alike.
func TestAStoreOnANetworkDiskHasNoWriteAheadLog(t *testing.T) {
	if _, err := exec.LookPath("bindfs"); err != nil {
		t.Skip("bindfs is needed")
	}
	t.Parallel()
	u := newStoreUser(t)
	u.worked()
	u.Ckpt("recall", "invoice")
	hasLog := func(content, file string) bool {
		const versionOffset, withLog = 18, 2 // See SQLite's file format.
		return u.Read(filepath.Join(content, "plain.store", file))[versionOffset] == withLog
	}
	if !hasLog(u.Store, "index.db") || strings.Contains(u.Try("doctor").Stdout, "network disk") {
		t.Fatal("a local store is taken for a remote one")
	}
	d := onOwnDisk(u, `bindfs --no-allow-other "$CKPT_HOME.seed" "$CKPT_HOME" && echo ready && cat; umount -l "$CKPT_HOME"`)
	wantNoLog := func() {
		t.Helper()
		d.wantWork(d.ckpt("show").Stdout)
		testbed.Has(t, d.ckpt("recall", "heron").Stdout, "heron 1", "heron 2", "heron 3", "heron 4")
		if seed := u.Store + ".seed"; hasLog(seed, "index.db") || hasLog(seed, "search.db") {
			t.Error("a database has a write-ahead log")
		}
	}
	d.sh(`for n in 1 2 3 4; do "` + testbed.Binary("ckpt") + `" remember "heron $n" & done; wait`)
	wantNoLog()
	d.sh(`rm "$CKPT_HOME"/*/*.db*`)
	wantNoLog()
	testbed.Has(t, d.ckpt("encrypt").Stdout+d.ckpt("decrypt").Stdout, "Keep a copy of the key")
	wantNoLog()
	testbed.Has(t, d.ckpt("doctor").Stdout, "network disk", "verified")
}
