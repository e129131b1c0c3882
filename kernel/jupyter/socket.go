package jupyter

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"
)

// A socket is the kernel's end of one channel. It has an accept loop of its
// own because one stalled or malformed peer hangs or kills zmq4's sockets.
type socket struct {
	channel  channel
	listener net.Listener
	limits   limits
	log      *log.Logger

	mu      sync.Mutex
	members []*member     // oldest first; replaced, never changed in place
	joined  chan struct{} // closed and replaced when a handshake completes
	closed  bool
}

// A member is a peer of a socket, whose mutex guards identity and topics.
type member struct {
	*peer
	identity string   // set once, by the handshake
	topics   []string // on iopub
	rejected int      // messages that failed verification
}

func listen(c Connection, ch channel, limits limits, log *log.Logger) (*socket, error) {
	network, address := c.address(ch)
	if c.Transport == IPC {
		removeDeadSocket(address)
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		if op, ok := errors.AsType[*net.OpError](err); ok {
			err = op.Err
		}
		return nil, fmt.Errorf("cannot listen on %s for the %s channel (%w): stop whatever uses it, or give another address in the connection file", address, ch, err)
	}
	return &socket{channel: ch, listener: listener, limits: limits, log: log, joined: make(chan struct{})}, nil
}

// removeDeadSocket unlinks a socket that a crashed kernel left behind. It
// leaves a live socket and any other file alone, for Listen to report.
func removeDeadSocket(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSocket {
		return
	}
	conn, err := net.DialTimeout("unix", path, time.Second)
	if err == nil {
		conn.Close()
	} else if errors.Is(err, errRefused) {
		os.Remove(path)
	}
}

// accept serves peers until the socket is closed. Each peer's messages go to
// handle, from a goroutine of that peer's own.
func (s *socket) accept(handle func(from *member, frames [][]byte)) {
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of descriptors, until some peer leaves
			time.Sleep(50 * time.Millisecond)
			continue
		}
		m := &member{peer: newPeer(conn, s.limits)}
		s.mu.Lock()
		s.members = append(slices.Clip(s.members), m)
		if s.closed {
			m.close()
		}
		s.mu.Unlock()
		go s.serve(m, handle)
	}
}

func (s *socket) serve(m *member, handle func(*member, [][]byte)) {
	defer s.remove(m)
	kind, maxMessage := zmq4.Router, s.limits.message
	switch s.channel {
	case iopubChannel:
		kind, maxMessage = zmq4.XPub, smallMessage
	case heartbeatChannel:
		maxMessage = smallMessage
	}
	identity, err := m.handshake(kind, "", true, maxMessage)
	if err != nil {
		return
	}
	if identity == "" {
		identity = uuid.NewString()
	}
	s.mu.Lock()
	m.identity = identity
	close(s.joined)
	s.joined = make(chan struct{})
	s.mu.Unlock()

	for {
		frames, err := m.receive()
		if errors.Is(err, errTooLarge) {
			s.log.Printf("dropped a peer on %s: its message exceeds %d bytes", s.channel, maxMessage)
		}
		if err != nil {
			return
		}
		handle(m, frames)
	}
}

func (s *socket) remove(m *member) {
	m.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.members = slices.DeleteFunc(slices.Clone(s.members), func(other *member) bool { return other == m })
}

func (s *socket) snapshot() []*member {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.members
}

// find returns the newest member with an identity, or else nil and a channel
// that is closed when another member has joined. Older connections stay open:
// closed, they would reconnect and take the identity back.
func (s *socket) find(identity string) (*member, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range slices.Backward(s.members) {
		if m.identity == identity {
			return m, nil
		}
	}
	return nil, s.joined
}

// close stops listening, gives the peers a moment to take what is queued for
// them, and disconnects them.
func (s *socket) close() {
	const linger = time.Second
	s.listener.Close()
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()

	var wg sync.WaitGroup
	for _, m := range s.snapshot() {
		wg.Go(func() {
			defer time.AfterFunc(linger, m.close).Stop()
			m.awaitQueue(0, linger)
			m.close()
		})
	}
	wg.Wait()
}
