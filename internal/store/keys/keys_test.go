package keys

import (
	"bytes"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"
)

func refused(t *testing.T, source func(bool) ([]byte, error), create bool, advice string) {
	t.Helper()
	if key, err := source(create); err == nil || !strings.Contains(err.Error(), advice) {
		t.Errorf("got %q, %v; want an error about %q", key, err, advice)
	}
}

// madeOnce checks that a source makes a key only when it is allowed to, and then keeps to it.
func madeOnce(t *testing.T, source func(bool) ([]byte, error)) []byte {
	t.Helper()
	refused(t, source, false, "encryption.key_file")
	made, err := source(true)
	if err != nil || len(made) != 64 {
		t.Fatalf("made %q, %v", made, err)
	}
	for _, create := range []bool{false, true} {
		if again, err := source(create); !bytes.Equal(again, made) {
			t.Errorf("got %q, %v; want %q", again, err, made)
		}
	}
	return made
}

func TestKeyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "key")
	source := Source("", path)
	key := madeOnce(t, source)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key file is %v, %v", info, err)
	}
	binary := " \n" + strings.Repeat("\xff", 30)
	asMacOSShowsIt := "go-keyring-base64:" + base64.StdEncoding.EncodeToString(key) + "\n"
	for content, want := range map[string]string{"\ufeff" + string(key) + "\r\n\r\n": string(key), binary: binary, asMacOSShowsIt: string(key)} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := source(false); string(got) != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	if err := os.WriteFile(path, []byte("hunter2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	refused(t, source, true, "fewer than 32 bytes")
	refused(t, Source("", t.TempDir()), true, "not a key file")
}

func TestKeychain(t *testing.T) {
	keyring.MockInit()
	if bytes.Equal(madeOnce(t, Source(t.TempDir(), "")), madeOnce(t, Source(t.TempDir(), ""))) {
		t.Error("two stores got one key")
	}
	keyring.MockInitWithError(errors.New("locked"))
	refused(t, Source(t.TempDir(), ""), true, "unlock it")
}
