package layout

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/store/blob"
	"ckpt/internal/store/storeerr"
	"ckpt/internal/sys/disk"
	"ckpt/internal/testbed/expect"
)

func open(t *testing.T, dir string) *Dir {
	t.Helper()
	d := expect.Must(Open(dir, func(bool) ([]byte, error) { return []byte(strings.Repeat("k", 32)), nil }, 20*time.Millisecond))
	expect.OK(t, d.Prepare(false))
	return d
}

func TestAKilledConversionLeavesOneWholeContentFolder(t *testing.T) {
	t.Parallel()
	for renames := range 3 {
		d := open(t, t.TempDir())
		plain := expect.Must(d.Content(false))
		expect.OK(t, plain.Write(Notes+"/a.gz", []byte("otter")))
		expect.OK(t, expect.Must(d.Convert(plain, true)).CopyBlobs())
		for _, step := range [][2]string{{plainFolder, discardedFolder}, {buildingFolder, encryptedFolder}}[:renames] {
			expect.OK(t, d.rename(step[0], step[1]))
		}
		content := expect.Must(open(t, d.dir).Content(false))
		expect.Equal(t, content.Encrypted(), renames > 0)
		expect.Equal(t, string(expect.Must(content.Read(Notes+"/a.gz"))), "otter")
		expect.Equal(t, expect.Must(filepath.Glob(d.path("*.store"))), []string{content.Dir()})
	}
}

func TestTwoContentFoldersAreBothKept(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir())
	expect.OK(t, os.Mkdir(d.path(encryptedFolder), blob.FolderMode))
	if _, err := open(t, d.dir).Content(false); err == nil || !disk.Exists(d.path(plainFolder)) {
		t.Errorf("got %v", err)
	}
}

func TestExclusiveUseWaitsForSharers(t *testing.T) {
	t.Parallel()
	d := open(t, t.TempDir())
	other, nothing := open(t, d.dir), func() error { return nil }
	expect.OK(t, d.Shared(func() error {
		expect.Equal(t, errors.Is(other.Exclusive(nothing), storeerr.ErrBusy), true)
		return other.Shared(nothing)
	}))
	expect.OK(t, other.Exclusive(nothing))
}
