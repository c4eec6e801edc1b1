package blob

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"ckpt/internal/store/storeerr"
)

// KeyCheck is an empty blob that only the right key opens.
const KeyCheck = "keycheck"

// KeySource gives the user's key. create allows it to make one that does not exist.
type KeySource func(create bool) ([]byte, error)

// keys holds the keys that are derived from the user's one.
type keys struct {
	blob        cipher.AEAD
	databaseKey string
	id          string
}

func newCipher(source KeySource, create bool) (*keys, error) {
	if source == nil {
		return nil, fmt.Errorf("%w: none is configured", storeerr.ErrKey)
	}
	secret, err := source(create)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", storeerr.ErrKey, err)
	}
	derived, err := hkdf.Key(sha256.New, secret, nil, "ckpt store 1", 68)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived[:32])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &keys{blob: aead, databaseKey: hex.EncodeToString(derived[32:64]), id: hex.EncodeToString(derived[64:])}, err
}

// Encrypt starts an encrypted folder at dir.
func Encrypt(dir string, source KeySource) (Folder, error) {
	key, err := newCipher(source, true)
	if err != nil {
		return Folder{}, err
	}
	b := Folder{dir: dir, cipher: key}
	return b, b.Write(KeyCheck, nil)
}

// Unlock opens an encrypted folder. It proves the key first: with a wrong one, a sound index would look corrupt.
// samples are the folders whose blobs can prove it too.
func Unlock(dir string, source KeySource, samples ...string) (Folder, error) {
	key, err := newCipher(source, false)
	if err != nil {
		return Folder{}, err
	}
	b := Folder{dir: dir, cipher: key}
	if _, err = b.Read(KeyCheck); !errors.Is(err, storeerr.ErrDamaged) {
		return b, err
	}
	// The check itself may be what is damaged. Any blob that opens proves the key as well.
	for _, folder := range samples {
		names, _ := b.List(folder)
		for _, name := range names[:min(len(names), 10)] {
			if _, err := b.Read(name); err == nil {
				return b, nil
			}
		}
	}
	return Folder{}, fmt.Errorf("%w: it is not the one that this store was encrypted with; check encryption.key_file", storeerr.ErrKey)
}

// Encrypted reports whether the folder is.
func (b Folder) Encrypted() bool { return b.cipher != nil }

// KeyID tells one key from another without giving it away. It is empty for a plain folder.
func (b Folder) KeyID() string {
	if b.cipher == nil {
		return ""
	}
	return b.cipher.id
}

// DatabaseKey is the key, in hex, for the databases in the folder. It is empty for a plain folder.
func (b Folder) DatabaseKey() string {
	if b.cipher == nil {
		return ""
	}
	return b.cipher.databaseKey
}

// Seal encrypts data and binds it to its name, so that one blob cannot be put in the place of another.
// In a plain folder it changes nothing.
func (b Folder) Seal(name string, data []byte) []byte {
	if b.cipher == nil {
		return data
	}
	return b.cipher.blob.Seal(nil, nil, data, []byte(name))
}

// Unseal reverses Seal.
func (b Folder) Unseal(name string, data []byte) ([]byte, error) {
	if b.cipher == nil {
		return data, nil
	}
	return b.cipher.blob.Open(nil, nil, data, []byte(name))
}
