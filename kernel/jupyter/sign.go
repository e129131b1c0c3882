package jupyter

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"sync"
)

const defaultScheme = "hmac-sha256"

var schemes = map[string]func() hash.Hash{
	"":            sha256.New,
	"hmac-sha1":   sha1.New,
	"hmac-sha224": sha256.New224,
	"hmac-sha256": sha256.New,
	"hmac-sha384": sha512.New384,
	"hmac-sha512": sha512.New,
}

// A signer computes the signatures of messages.
type signer struct {
	key  []byte
	hash func() hash.Hash
}

func newSigner(scheme, key string) (signer, error) {
	h, ok := schemes[scheme]
	if !ok {
		return signer{}, fmt.Errorf("signature_scheme %q is not supported: use %s", scheme, defaultScheme)
	}
	return signer{key: []byte(key), hash: h}, nil
}

// sign returns the signature of parts in hexadecimal, or nil without a key.
func (s signer) sign(parts [][]byte) []byte {
	if len(s.key) == 0 {
		return nil
	}
	mac := hmac.New(s.hash, s.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// replayWindow is the least number of recent signatures that are remembered.
const replayWindow = 1 << 16

// A replayGuard remembers signatures in two generations, to bound its memory.
type replayGuard struct {
	mu            sync.Mutex
	recent, older map[[32]byte]struct{}
}

// fresh records a signature and reports whether it is new.
func (g *replayGuard) fresh(signature []byte) bool {
	var key [32]byte // 128 bits of the signature tell messages apart
	copy(key[:], signature)

	g.mu.Lock()
	defer g.mu.Unlock()
	_, inRecent := g.recent[key]
	_, inOlder := g.older[key]
	if inRecent || inOlder {
		return false
	}
	if g.recent == nil || len(g.recent) == replayWindow {
		g.older, g.recent = g.recent, map[[32]byte]struct{}{}
	}
	g.recent[key] = struct{}{}
	return true
}
