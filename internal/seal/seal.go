// Package seal encrypts short secrets for storage, with AES-256-GCM.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"
)

// prefix starts every sealed text, and names its format.
const prefix = "encrypted:v1:"

// ErrWrongKey means that a text was sealed with another key, or is damaged.
var ErrWrongKey = errors.New("the key does not open this text")

// Key seals and opens texts. A nil Key opens none.
type Key struct {
	aead cipher.AEAD
}

// NewKey derives a Key from a random secret. It does not stretch a password.
func NewKey(secret string) *Key {
	sum := sha256.Sum256([]byte("shelflife seal v1\x00" + secret))
	block, _ := aes.NewCipher(sum[:])              // fails only for another size of key
	aead, _ := cipher.NewGCMWithRandomNonce(block) // fails only for another cipher
	return &Key{aead: aead}
}

// Seal encrypts text. The result is ASCII, and differs each time.
func (k *Key) Seal(text string) string {
	return prefix + base64.RawURLEncoding.EncodeToString(k.aead.Seal(nil, nil, []byte(text), nil))
}

// Open decrypts what Seal returned.
func (k *Key) Open(sealed string) (string, error) {
	encrypted, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(sealed, prefix))
	if k == nil || err != nil {
		return "", ErrWrongKey
	}
	text, err := k.aead.Open(nil, nil, encrypted, nil)
	if err != nil {
		return "", ErrWrongKey
	}
	return string(text), nil
}

// IsSealed reports whether text starts as Seal's results do.
func IsSealed(text string) bool { return strings.HasPrefix(text, prefix) }
