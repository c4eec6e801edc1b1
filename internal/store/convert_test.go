package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed/expect"
)

func TestConvertBothWays(t *testing.T) {
	t.Parallel()
	s := open(t, Options{Dir: awkwardFolder(t), Key: fixedKey("k")})
	bystander := open(t, s.opts)
	cp := save(t, s, sample("one", 1, "otterword in a checkpoint"))
	remember(t, s, "otterword in a note")
	say(t, s, "one", "otterword in prose")
	attach(t, s, cp.ID, "otterword in a pack")
	hits, session := find(t, bystander, "otterword"), expect.Must(s.Session("one"))

	for i, encrypt := range []bool{true, true, false} {
		bystander.Rest()
		expect.OK(t, s.Convert(encrypt))
		expect.Equal(t, s.Encrypted(), encrypt)
		expect.Equal(t, len(filesWith(t, s.opts.Dir, "otterword"))+len(filesWith(t, s.opts.Dir, here.Tree)) == 0, encrypt)
		expect.Equal(t, find(t, bystander, "otterword"), hits)
		expect.Equal(t, expect.Must(bystander.Session("one")), session)
		expect.Equal(t, expect.Must(attached(s, cp.ID)), []string{"otterword in a pack"})
		save(t, bystander, sample("two", i))
		expect.Equal(t, expect.Must(s.Check()), Report{Checkpoints: 2 + i, Notes: 1})
		wantPrivate(t, s.opts.Dir)
	}
}

func TestConvertKeepsWhatIsSavedMeanwhile(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	other := open(t, s.opts)
	doomed := remember(t, s, "forgotten meanwhile")
	save(t, s, sample("one", 1, "rewritten by a forgotten line", "kept"))
	conversion := expect.Must(s.dir.Convert(s.blobs, true))
	target := conversion.Target
	expect.OK(t, conversion.CopyBlobs())
	save(t, other, sample("one", 2))
	erased(other, doomed.ID)
	expect.OK(t, eraseLine(other, "rewritten by a forgotten line"))
	expect.OK(t, conversion.CopyBlobs())
	for _, folder := range layout.BlobFolders() {
		names := expect.Must(s.blobs.List(folder))
		expect.Equal(t, expect.Must(target.List(folder)), names)
		for _, name := range names {
			expect.Equal(t, expect.Must(target.Read(name)), expect.Must(s.blobs.Read(name)))
		}
	}
}

func TestWrongKeyChangesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := open(t, Options{Dir: dir, Encrypt: true, Key: fixedKey("k")})
	save(t, s, sample("one", 1))
	missing := func(bool) ([]byte, error) { return nil, errors.New("no key") }
	for _, key := range []func(bool) ([]byte, error){fixedKey("x"), missing, nil} {
		_, err := Open(Options{Dir: dir, Key: key})
		wantError(t, err, ErrKey)
	}
	flipByte(t, s.blobs.Path(blob.KeyCheck))
	expect.Equal(t, expect.Must(open(t, s.opts).Session("one")).State, []byte("state"))
	expect.Equal(t, disk.Exists(filepath.Join(dir, "plain.store")), false)

	dir = t.TempDir()
	_, err := Open(Options{Dir: dir, Encrypt: true, Key: missing})
	wantError(t, err, ErrKey)
	expect.Equal(t, disk.Exists(filepath.Join(dir, "plain.store")), false)
	_, err = Open(Options{Dir: fresh(t).opts.Dir, Encrypt: true, Key: fixedKey("k")})
	wantError(t, err, ErrPlain)
}

func TestEncryptedBlobCannotStandInForAnother(t *testing.T) {
	t.Parallel()
	s := open(t, Options{Dir: t.TempDir(), Encrypt: true, Key: fixedKey("k")})
	a, b := save(t, s, sample("one", 1)).ID, save(t, s, sample("one", 2)).ID
	attach(t, s, a, "a")
	expect.OK(t, os.Rename(s.blobs.Path(records.NameIn(layout.Snapshots, a)), s.blobs.Path(records.NameIn(layout.Snapshots, b))))
	_, err := s.Snapshot(b)
	wantError(t, err, ErrDamaged)
}
