package blob

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/store/storeerr"
	"ckpt/internal/testbed/expect"
)

func key(seed string) KeySource {
	return func(bool) ([]byte, error) { return []byte(strings.Repeat(seed, 32)), nil }
}

func TestAnyChangedByteOfAnEncryptedRecordIsDamage(t *testing.T) {
	t.Parallel()
	b := expect.Must(Encrypt(t.TempDir(), key("k")))
	expect.OK(t, b.WriteRecord("notes/a.gz", "kept"))
	sound := expect.Must(os.ReadFile(b.Path("notes/a.gz")))
	for i := range sound {
		changed := slices.Clone(sound)
		changed[i] ^= 1
		expect.OK(t, os.WriteFile(b.Path("notes/a.gz"), changed, FileMode))
		expect.Equal(t, errors.Is(b.ReadRecord("notes/a.gz", new(string)), storeerr.ErrDamaged), true)
	}
}

func TestARecordComesBackWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	data, head := expect.Must(Encode("head", []byte("one\ntwo"))), ""
	expect.Equal(t, string(expect.Must(Decode("a", data, &head))), "one\ntwo")
	expect.Equal(t, head, "head")
	for size := range data {
		_, err := Decode("a", data[:size], &head)
		expect.Equal(t, errors.Is(err, storeerr.ErrDamaged), true)
	}
}

func TestListIsSortedAndLeavesOutTemporaryFiles(t *testing.T) {
	t.Parallel()
	b := Plain(t.TempDir())
	for _, name := range []string{"f/b/2", "f/a", "f/.tmp", "other/c"} {
		expect.OK(t, b.Write(name, nil))
	}
	expect.Equal(t, expect.Must(b.List("f")), []string{"f/a", "f/b/2"})
}

func TestAnyBlobProvesTheKey(t *testing.T) {
	t.Parallel()
	b := expect.Must(Encrypt(t.TempDir(), key("k")))
	expect.OK(t, errors.Join(b.Write("notes/a", []byte("text")), b.Remove(KeyCheck)))
	expect.Equal(t, expect.Must(Unlock(b.Dir(), key("k"), "notes")).KeyID(), b.KeyID())
	_, err := Unlock(b.Dir(), key("x"), "notes")
	expect.Equal(t, errors.Is(err, storeerr.ErrKey), true)
}
