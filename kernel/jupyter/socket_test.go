package jupyter

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
)

func greeting() []byte {
	g := make([]byte, greetingSize)
	g[0], g[9], g[10] = 0xff, 0x7f, 3
	copy(g[12:], "NULL")
	return g
}

func command(body string) []byte { return append([]byte{4, byte(len(body))}, body...) }

func ready(socketType string) []byte {
	return command("\x05READY\x0bSocket-Type\x00\x00\x00" + string(rune(len(socketType))) + socketType)
}

func claim(size uint64) []byte { return binary.BigEndian.AppendUint64([]byte{flagLong}, size) }

// awaitHangUp fails unless it is the kernel that closes conn.
func awaitHangUp(t *testing.T, conn net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, net.ErrClosed) {
		t.Fatal("the kernel kept the connection open")
	}
}

func TestAllChannelsOnBothTransports(t *testing.T) {
	for _, transport := range []Transport{TCP, IPC} {
		t.Run(string(transport), func(t *testing.T) {
			k := startOn(t, must(NewConnection(transport, socketDir(t))), newFake())
			shell, stdin, iopub := k.frontEnd()
			shell.send("execute_request", `{"code":"input name?","allow_stdin":true}`)
			has(t, stdin.next(), `{"prompt":"name?","password":false}`)
			has(t, k.wire(controlChannel, "").ask("kernel_info_request", "{}"), `{"status":"ok"}`)

			heart := zmq4.NewReq(k.ctx)
			defer heart.Close()
			_, address := k.conn.address(heartbeatChannel)
			must(0, heart.Dial(string(transport)+"://"+address))
			must(0, heart.Send(zmq4.NewMsgString("ping")))
			equal(t, string(must(heart.Recv()).Bytes()), "ping")

			stdin.send("input_reply", `{"value":"Arianna"}`)
			has(t, iopub.until("execute_result"), `{"data":{"text/plain":"Arianna"}}`)
			has(t, shell.next(), `{"status":"ok"}`)
		})
	}
}

func TestSubscriptions(t *testing.T) {
	k := start(t, newFake())
	w := k.wire(iopubChannel, "")
	subscribe := func(verb, topic string) { w.post(pack([][]byte{[]byte(verb + topic)})) }
	streams := "kernel." + k.session.id + ".stream"
	subscribe("\x01", streams)
	welcome := w.next()
	equal(t, welcome.Type, "iopub_welcome")
	equal(t, string(welcome.parent), "{}")
	has(t, welcome, `{"subscription":"`+streams+`"}`)

	k.exec("print one")
	has(t, w.next(), `{"text":"one\n"}`)

	subscribe("\x00", streams)
	subscribe("\x01", "other")
	has(t, w.next(), `{"subscription":"other"}`)
	k.exec("print two")
	subscribe("\x01", "last")
	has(t, w.next(), `{"subscription":"last"}`)
}

// numbered displays n outputs of 32 KiB.
func numbered(n int) *fake {
	return running(func(_ context.Context, out Output) error {
		for i := range n {
			out.Display(strconv.Itoa(i), Text(strings.Repeat("x", 32<<10)))
		}
		return nil
	})
}

func TestStalledSubscriberIsDropped(t *testing.T) {
	k := start(t, numbered(64), func(l *limits) { l.queue, l.stall = 512<<10, time.Second })
	stalled := k.wire(iopubChannel, "stalled")
	stalled.post(pack([][]byte{{1}}))
	stalled.next()

	_, events := k.exec("go")
	equal(t, len(events), 64)
	k.awaitDeparture(iopubChannel, "stalled")
}

func TestStalledSubscriberIsDroppedWithoutOutput(t *testing.T) {
	k := start(t, newFake(), func(l *limits) { l.queue, l.stall = 64<<10, 100*time.Millisecond })
	k.subscriber()
	shell := k.wire(shellChannel, "")
	eventually(t, "the subscriber is dropped", func() bool {
		shell.ask("execute_request", `{"code":"page `+strings.Repeat("x", 8<<10)+`"}`)
		return len(k.iopub.snapshot()) == 0
	})
}

func TestStalledDealerIsDropped(t *testing.T) {
	k := start(t, newFake(), func(l *limits) { l.queue, l.stall = 64<<10, 300*time.Millisecond })
	stalled := k.wire(shellChannel, "stalled")
	stalled.ask("kernel_info_request", "{}")
	large := `{"code":"` + strings.Repeat("x", 64<<10) + `"}`
	for !isClosed(stalled.closed) {
		stalled.send("inspect_request", large)
		stalled.awaitQueue(0, patience)
	}
	k.awaitDeparture(shellChannel, "stalled")
	has(t, k.wire(shellChannel, "").ask("kernel_info_request", "{}"), `{"status":"ok"}`)
}

func TestSlowSubscriberLosesNothing(t *testing.T) {
	const n, queue = 100, 64 << 10
	k := start(t, numbered(n), func(l *limits) { l.queue, l.stall = queue, patience })
	shell, _, iopub := k.frontEnd()
	shell.send("execute_request", `{"code":"go"}`)
	member := k.iopub.snapshot()[0]
	eventually(t, "the queue is full", func() bool {
		member.mu.Lock()
		defer member.mu.Unlock()
		return member.queued >= queue
	})
	for i := range n {
		has(t, iopub.until("display_data"), fmt.Sprintf(`{"transient":{"display_id":"%d"}}`, i))
		member.mu.Lock()
		if member.queued > 2*queue {
			t.Errorf("%d bytes are queued, with a limit of %d", member.queued, queue)
		}
		member.mu.Unlock()
	}
}

func TestSilentPeersBlockNobody(t *testing.T) {
	k := start(t, newFake(), func(l *limits) { l.handshake = 10 * patience })
	for ch := range channelCount {
		k.dial(ch)
		write(k.dial(ch), "GET / HTTP/1.1\r\n\r\n")
	}
	k.checkAlive()
}

func TestHandshakeHasADeadline(t *testing.T) {
	k := start(t, newFake(), func(l *limits) { l.handshake = 10 * time.Millisecond })
	awaitHangUp(t, k.dial(shellChannel))
}

func TestMalformedPeersAreClosed(t *testing.T) {
	const limit = 1 << 20
	dealer := slices.Concat(greeting(), ready("DEALER"))
	for name, sent := range map[string][]byte{
		"HTTP":                []byte("GET / HTTP/1.1\r\nUser-Agent: " + strings.Repeat("x", 80) + "\r\n\r\n"),
		"unknown socket type": slices.Concat(greeting(), ready("TEAPOT")),
		"wrong socket type":   slices.Concat(greeting(), ready("PUSH")),
		"truncated READY":     slices.Concat(greeting(), command("\x05READY\x0bSocket-Type\x00")),
		"huge READY":          slices.Concat(greeting(), claim(1<<40)),
		"huge frame":          slices.Concat(dealer, claim(1<<40)),
		"overflowing frame":   slices.Concat(dealer, claim(1<<64-1)),
		"endless frames":      slices.Concat(dealer, bytes.Repeat([]byte{flagMore, 0}, limit/frameCost+1)),
		"empty command":       slices.Concat(dealer, command("")),
	} {
		t.Run(name, func(t *testing.T) {
			k := start(t, newFake(), func(l *limits) { l.message, l.handshake = limit, 10*patience })
			for ch := range channelCount {
				conn := k.dial(ch)
				write(conn, string(sent))
				awaitHangUp(t, conn)
				eventually(t, "the peer is forgotten", func() bool { return len(k.sockets[ch].snapshot()) == 0 })
			}
			k.checkAlive()
		})
	}
}

func TestPingGetsPong(t *testing.T) {
	k := start(t, newFake())
	w := k.wire(shellChannel, "")
	w.post(command("\x04PING\x00\x00"))
	equal(t, must(w.zmtp.RecvCmd()).Name, zmq4.CmdPong)
	has(t, w.ask("kernel_info_request", "{}"), `{"status":"ok"}`)
}

func TestNewestConnectionOwnsAnIdentity(t *testing.T) {
	k := start(t, newFake())
	older := k.wire(shellChannel, "twin")
	older.ask("kernel_info_request", "{}")
	newer := k.wire(shellChannel, "twin")
	equal(t, newer.ask("comm_info_request", "{}").Type, "comm_info_reply")
	older.send("history_request", "{}")
	equal(t, newer.next().Type, "history_reply")

	newer.close()
	eventually(t, "the newer has left", func() bool { return len(k.sockets[shellChannel].snapshot()) == 1 })
	equal(t, older.ask("is_complete_request", "{}").Type, "is_complete_reply") // and neither reply above
}

func TestStaleSocketIsReplaced(t *testing.T) {
	conn := must(NewConnection(IPC, socketDir(t)))
	_, path := conn.address(shellChannel)
	equal(t, path, conn.IP+"-1")
	dead := must(net.Listen("unix", path)).(*net.UnixListener)
	dead.SetUnlinkOnClose(false)
	dead.Close()

	k := startOn(t, conn, newFake())
	k.checkAlive()
	k.stop()
	<-k.done
	if _, err := os.Lstat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the socket outlived its kernel: %v", err)
	}
}

func TestAddressInUse(t *testing.T) {
	for _, transport := range []Transport{TCP, IPC} {
		conn := must(NewConnection(transport, socketDir(t)))
		network, address := conn.address(iopubChannel)
		squatter := must(net.Listen(network, address))
		err := Serve(t.Context(), conn, newFake())
		if err == nil || !strings.Contains(err.Error(), address+" for the iopub channel") || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line naming %s", err, address)
		}
		squatter.Close()
		startOn(t, conn, newFake()).checkAlive() // the failure left nothing bound
	}
}

func TestOrdinaryFileIsNotUnlinked(t *testing.T) {
	conn := must(NewConnection(IPC, socketDir(t)))
	_, path := conn.address(shellChannel)
	must(0, os.WriteFile(path, []byte("notes"), 0o600))
	if err := Serve(t.Context(), conn, newFake()); err == nil {
		t.Error("Serve bound over a file")
	}
	equal(t, string(must(os.ReadFile(path))), "notes")
}
