package jupyter

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"slices"
	"testing"

	"github.com/go-zeromq/zmq4"
)

func TestSignatures(t *testing.T) {
	// Test case 2 of RFC 2202 and of RFC 4231.
	parts := [][]byte{[]byte("what do ya "), []byte("want for nothing?")}
	for scheme, want := range map[string]string{
		"hmac-sha1":   "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79",
		"hmac-sha256": "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
	} {
		equal(t, string(must(newSigner(scheme, "Jefe")).sign(parts)), want)
	}
}

func TestForgedAndReplayedMessagesNeverRun(t *testing.T) {
	k := start(t, newFake())
	shell := k.wire(shellChannel, "")
	cell := shell.session.message("execute_request", nil, []byte(`{"code":"value 1"}`))
	genuine := shell.session.frames(cell)

	for _, key := range []string{"", "wrong"} {
		shell.post(pack(must(newSession(Connection{Key: key})).frames(cell)))
	}
	for i := range genuine {
		tampered := slices.Clone(genuine)
		tampered[i] = append(slices.Clone(genuine[i]), ' ')
		shell.post(pack(tampered))
		shell.post(pack(genuine[:i]))
	}
	equal(t, shell.ask("kernel_info_request", "{}").Type, "kernel_info_reply")

	shell.post(pack(genuine))
	has(t, shell.next(), `{"execution_count":1}`)
	other := k.wire(shellChannel, "")
	other.post(pack(genuine))
	has(t, other.ask("execute_request", `{"code":"value 2"}`), `{"execution_count":2}`)
}

func TestEmptyKeyMeansUnsigned(t *testing.T) {
	conn := must(NewConnection(IPC, socketDir(t)))
	conn.Key = ""
	shell := startOn(t, conn, newFake()).wire(shellChannel, "")
	for range 2 {
		shell.send("kernel_info_request", "{}")
		equal(t, string(must(shell.receive())[1]), "")
	}
}

func TestReplayGuardIsBounded(t *testing.T) {
	var g replayGuard
	signature := func(i int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(i)) }
	const n = 2*replayWindow + 10
	for i := range n {
		if !g.fresh(signature(i)) {
			t.Fatalf("signature %d is new", i)
		}
	}
	equal(t, g.fresh(signature(n-replayWindow)), false)
	equal(t, len(g.recent)+len(g.older), replayWindow+10)
}

// FuzzWire feeds bytes through the handshake, the frame guard and the parser.
func FuzzWire(f *testing.F) {
	unsigned := must(newSession(Connection{}))
	m := unsigned.message("execute_request", nil, []byte(`{"code":"1"}`))
	m.prefix, m.buffers = [][]byte{[]byte("route")}, [][]byte{make([]byte, 300), {}}
	f.Add(slices.Concat(ready("DEALER"), pack(unsigned.frames(m)), command("\x04PING\x00\x00")))
	f.Add(slices.Concat(ready("DEALER"), claim(1<<40)))
	f.Add(slices.Concat(ready("DEALER"), pack([][]byte{delimiter, {}, []byte("null"), {}, {}, {}})))
	f.Add(ready("TEAPOT"))

	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 4096
		near, far := net.Pipe()
		p := newPeer(near, defaultLimits)
		defer far.Close()
		defer p.close()
		p.guard.in = bufio.NewReader(io.MultiReader(bytes.NewReader(greeting()), bytes.NewReader(data)))
		if _, err := p.handshake(zmq4.Router, "", true, limit); err != nil {
			return
		}
		keyed := must(newSession(Connection{Key: "secret"}))
		for {
			frames, err := p.receive()
			if err != nil {
				return
			}
			if size := len(slices.Concat(frames...)); size > limit {
				t.Fatalf("received %d bytes, with a limit of %d", size, limit)
			}
			if _, err := keyed.parse(frames); err == nil {
				t.Fatal("accepted a message that was made without the key")
			}
			m, err := unsigned.parse(frames)
			if err != nil {
				continue
			}
			again, err := keyed.parse(keyed.frames(m))
			if errors.Is(err, errReplay) {
				continue
			} else if err != nil {
				t.Fatalf("cannot parse what was just written: %v", err)
			}
			equal(t, unsigned.frames(again), unsigned.frames(m))
		}
	})
}
