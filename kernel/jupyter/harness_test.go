package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"
)

// patience only keeps a broken test from hanging.
const patience = time.Minute

// A kernel is a server running in the test's own process.
type kernel struct {
	*server
	t    testing.TB
	ctx  context.Context
	conn Connection
	done chan struct{}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// socketDir is like t.TempDir, but short enough for the path of a socket.
func socketDir(t testing.TB) string {
	dir := must(os.MkdirTemp("", "j"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func start(t testing.TB, lang Language, adjust ...func(*limits)) *kernel {
	return startOn(t, must(NewConnection(IPC, socketDir(t))), lang, adjust...)
}

func startOn(t testing.TB, conn Connection, lang Language, adjust ...func(*limits)) *kernel {
	t.Helper()
	limits := defaultLimits
	for _, f := range adjust {
		f(&limits)
	}
	s, err := newServer(conn, lang, limits, log.New(io.Discard, "", 0))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	k := &kernel{server: s, t: t, ctx: ctx, conn: conn, done: make(chan struct{})}
	go func() {
		defer close(k.done)
		s.run(ctx)
	}()
	t.Cleanup(func() {
		cancel()
		<-k.done
	})
	return k
}

func unpaced(l *limits) { l.messageRate, l.textRate = 1e9, 1e12 }

func (k *kernel) client() *Client {
	c := must(Dial(k.ctx, k.conn))
	k.t.Cleanup(func() { c.Close() })
	return c
}

// exec runs code through a new client.
func (k *kernel) exec(code string) (reply Reply, events []Event) {
	reply = must(k.client().Execute(k.ctx, Request{Code: code}, func(e Event) { events = append(events, e) }))
	return reply, events
}

// checkAlive fails unless a new client can run a cell.
func (k *kernel) checkAlive() {
	k.t.Helper()
	_, events := k.exec("value alive")
	equal(k.t, describe(events), []string{"execute_result alive"})
}

func describe(events []Event) (lines []string) {
	for _, e := range events {
		text, _ := e.Bundle.Text("text/plain")
		switch e.Kind {
		case StreamEvent:
			lines = append(lines, e.Stream+" "+e.Text)
		case ErrorEvent:
			lines = append(lines, "error "+e.Error.Error())
		case ClearEvent:
			lines = append(lines, fmt.Sprint("clear_output ", e.Wait))
		default:
			lines = append(lines, string(e.Kind)+" "+text)
		}
	}
	return lines
}

// dial opens a bare connection to a channel.
func (k *kernel) dial(ch channel) net.Conn {
	network, address := k.conn.address(ch)
	conn := must(net.Dial(network, address))
	k.t.Cleanup(func() { conn.Close() })
	time.AfterFunc(patience, func() { conn.Close() })
	return conn
}

// A wire is a connection on which a test sends and receives single messages.
type wire struct {
	*peer
	session *session
}

func (k *kernel) wire(ch channel, identity string) *wire {
	kind := zmq4.Dealer
	if ch == iopubChannel {
		kind = zmq4.Sub
	}
	w := &wire{newPeer(k.dial(ch), defaultLimits), must(newSession(k.conn))}
	k.t.Cleanup(w.close)
	must(w.handshake(kind, identity, false, maxReply))
	return w
}

func (k *kernel) subscriber() *wire {
	w := k.wire(iopubChannel, "")
	w.post(pack([][]byte{{1}}))
	equal(k.t, w.next().Type, "iopub_welcome")
	return w
}

// frontEnd returns the shell and stdin of one identity, and a subscriber.
func (k *kernel) frontEnd() (shell, stdin, iopub *wire) {
	id := uuid.NewString()
	return k.wire(shellChannel, id), k.wire(stdinChannel, id), k.subscriber()
}

func (w *wire) sendMessage(m *message) { w.post(pack(w.session.frames(m))) }

func (w *wire) send(kind, content string) *message {
	m := w.session.message(kind, nil, []byte(content))
	w.sendMessage(m)
	return m
}

func (w *wire) next() *message { return must(w.session.parse(must(w.receive()))) }

func (w *wire) ask(kind, content string) *message {
	w.send(kind, content)
	return w.next()
}

// until skips to the next message of a type.
func (w *wire) until(kind string) *message {
	for {
		if m := w.next(); m.Type == kind {
			return m
		}
	}
}

// during returns what is published between the busy and the idle of a request.
func (w *wire) during(t testing.TB, request *message) []*message {
	t.Helper()
	var all []*message
	for {
		if m := w.next(); m.parentID() == request.ID {
			all = append(all, m)
			if string(m.content) == `{"execution_state":"idle"}` {
				has(t, all[0], `{"execution_state":"busy"}`)
				return all[1 : len(all)-1]
			}
		}
	}
}

func types(messages []*message) (kinds []string) {
	for _, m := range messages {
		kinds = append(kinds, m.Type)
	}
	return kinds
}

// has checks the fields of m's content that want mentions.
func has(t testing.TB, m *message, want string) {
	t.Helper()
	var got, fields map[string]any
	must(0, json.Unmarshal(m.content, &got))
	must(0, json.Unmarshal([]byte(want), &fields))
	for name, value := range fields {
		if !reflect.DeepEqual(got[name], value) {
			t.Errorf("%s has %s, want %s", m.Type, m.content, want)
			return
		}
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %.2000s\nwant %.2000s", fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// awaitDeparture waits until the kernel has let go of an identity.
func (k *kernel) awaitDeparture(ch channel, identity string) {
	k.t.Helper()
	s := k.sockets[ch]
	eventually(k.t, identity+" is dropped", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return !slices.ContainsFunc(s.members, func(m *member) bool { return m.identity == identity })
	})
}
