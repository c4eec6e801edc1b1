// Package keys finds a store's encryption key in a file or in the operating system's keychain.
package keys

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/zalando/go-keyring"

	"ckpt/internal/sys/atomicfile"
)

const (
	// service is the name under which the keychain lists the keys. The account is the store's folder.
	service = "ckpt"
	// minKeyBytes refuses a password: the key is not stretched, so it has to be random.
	minKeyBytes = 32
	maxKeyBytes = 4096
	// keychainTimeout ends the wait for a locked keychain, whose prompt nobody may be there to answer.
	keychainTimeout = 30 * time.Second
)

// Source returns a function that gets the key from keyFile or, if that is empty, from the keychain.
// With create, a key that does not exist is made. A key that exists is never replaced.
func Source(storeDir, keyFile string) func(create bool) ([]byte, error) {
	return func(create bool) ([]byte, error) {
		if keyFile != "" {
			return fromFile(keyFile, create)
		}
		return fromKeychain(storeDir, create)
	}
}

func newKey() string {
	var key [32]byte
	_, _ = rand.Read(key[:]) // crypto/rand never fails.
	return hex.EncodeToString(key[:])
}

func fromFile(path string, create bool) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !create {
			return nil, fmt.Errorf("%s does not exist; put it back or correct encryption.key_file", path)
		}
		key := newKey()
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return nil, err
		}
		return []byte(key), atomicfile.Write(path, []byte(key+"\n"), 0o600)
	}
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxKeyBytes {
		return nil, fmt.Errorf("%s is not a key file; correct encryption.key_file", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(content) == minKeyBytes {
		return content, nil
	}
	key := asMade(content)
	if len(key) < minKeyBytes {
		return nil, fmt.Errorf("%s holds fewer than %d bytes; name a file that does not exist and ckpt makes a key", path, minKeyBytes)
	}
	return key, nil
}

// asMade undoes what an editor adds to a key, and the encoding in which macOS's keychain shows it.
func asMade(content []byte) []byte {
	key := bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))
	if encoded, found := bytes.CutPrefix(key, []byte("go-keyring-base64:")); found {
		if decoded, err := base64.StdEncoding.AppendDecode(nil, encoded); err == nil {
			return decoded
		}
	}
	return key
}

func fromKeychain(storeDir string, create bool) ([]byte, error) {
	if resolved, err := filepath.EvalSymlinks(storeDir); err == nil {
		storeDir = resolved
	}
	type answer struct {
		key string
		err error
	}
	done := make(chan answer, 1)
	go func() {
		key, err := keyring.Get(service, storeDir)
		if create && errors.Is(err, keyring.ErrNotFound) {
			key = newKey()
			err = keyring.Set(service, storeDir, key)
		}
		done <- answer{key, err}
	}()
	var got answer
	select {
	case got = <-done:
	case <-time.After(keychainTimeout):
		got.err = errors.New("it did not answer")
	}
	switch {
	case errors.Is(got.err, keyring.ErrNotFound):
		return nil, fmt.Errorf("the keychain has no %q entry for %s; restore it or set encryption.key_file", service, storeDir)
	case got.err != nil:
		return nil, fmt.Errorf("use the keychain: %w; unlock it or set encryption.key_file", got.err)
	}
	return []byte(got.key), nil
}
