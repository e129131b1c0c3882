package jupyter

import (
	"bufio"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const (
	// smallMessage bounds handshakes, subscriptions and heartbeats.
	smallMessage = 64 << 10
	// writeSize bounds one write, so that a slow reader is seen to progress.
	writeSize = 256 << 10
)

// A peer is one ZeroMQ connection. One goroutine receives from it. Any may
// post to it, and a writer of its own keeps it from holding them up.
type peer struct {
	conn   net.Conn
	guard  *guardedConn
	zmtp   *zmq4.Conn
	limits limits

	wake   chan struct{} // tells the writer of a packet
	closed chan struct{}
	close  func()

	mu       sync.Mutex
	queue    [][]byte
	queued   int           // bytes not yet written
	moved    time.Time     // when bytes last left, or the queue began to fill
	progress chan struct{} // if not nil, closed when bytes next leave
}

func newPeer(conn net.Conn, limits limits) *peer {
	p := &peer{conn: conn, limits: limits, wake: make(chan struct{}, 1), closed: make(chan struct{})}
	p.guard = &guardedConn{Conn: conn, in: bufio.NewReader(conn), post: p.post, limit: smallMessage, cleared: greetingSize}
	p.close = sync.OnceFunc(func() {
		close(p.closed)
		conn.Close()
	})
	go p.write()
	return p
}

// handshake introduces us as a socket of the given kind and identity, which
// accepts messages of up to maxMessage bytes. It returns the peer's identity.
func (p *peer) handshake(kind zmq4.SocketType, identity string, server bool, maxMessage uint64) (theirs string, err error) {
	defer func() {
		// zmq4 panics on an unknown socket type and on a truncated READY.
		if r := recover(); r != nil {
			err = fmt.Errorf("malformed handshake: %v", r)
		}
	}()
	if err := p.conn.SetReadDeadline(time.Now().Add(p.limits.handshake)); err != nil {
		return "", err
	}
	p.zmtp, err = zmq4.Open(p.guard, null.Security(), kind, zmq4.SocketIdentity(identity), server, nil)
	if err != nil {
		return "", err
	}
	p.guard.limit = maxMessage
	return p.zmtp.Peer.Meta["Identity"], p.conn.SetReadDeadline(time.Time{})
}

// receive returns the frames of the next message. It reads nothing from a peer
// that leaves a full queue of answers unread.
func (p *peer) receive() ([][]byte, error) {
	for {
		p.awaitRoom()
		msg, err := p.zmtp.RecvMsg()
		if err != nil || msg.Type != zmq4.CmdMsg {
			return msg.Frames, err
		}
	}
}

// post queues a packet without waiting, and drops a peer that has stayed
// stalled. Whoever can post at any speed calls awaitRoom first.
func (p *peer) post(packet []byte) {
	p.mu.Lock()
	if p.queued == 0 {
		p.moved = time.Now()
	} else if p.queued > p.limits.queue && time.Since(p.moved) > p.limits.stall {
		p.close()
	}
	p.queue = append(p.queue, packet)
	p.queued += len(packet)
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// awaitRoom waits while the queue is full, and drops a peer that stays stalled.
func (p *peer) awaitRoom() { p.awaitQueue(p.limits.queue, p.limits.stall) }

// awaitQueue waits until at most size bytes are queued or the peer is closed.
// It closes a peer that has taken nothing for as long as patience.
func (p *peer) awaitQueue(size int, patience time.Duration) {
	for {
		p.mu.Lock()
		if p.queued <= size {
			p.mu.Unlock()
			return
		}
		if p.progress == nil {
			p.progress = make(chan struct{})
		}
		progress, left := p.progress, patience-time.Since(p.moved)
		p.mu.Unlock()

		select {
		case <-progress:
		case <-p.closed:
			return
		case <-time.After(left):
			p.close()
			return
		}
	}
}

// write sends what is queued, gathering packets into few system calls. Package
// net has turned off Nagle's algorithm, so they leave at once.
func (p *peer) write() {
	defer p.close()
	for {
		batch := p.takeBatch()
		if batch == nil {
			select {
			case <-p.wake:
				continue
			case <-p.closed:
				return
			}
		}
		n, err := batch.WriteTo(p.conn)
		if err != nil {
			return
		}
		p.mu.Lock()
		p.queued -= int(n)
		p.moved = time.Now()
		if p.progress != nil {
			close(p.progress)
			p.progress = nil
		}
		p.mu.Unlock()
	}
}

// takeBatch removes up to writeSize bytes from the front of the queue.
func (p *peer) takeBatch() (batch net.Buffers) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for room := writeSize; len(p.queue) > 0; {
		packet := p.queue[0]
		if len(packet) > room {
			p.queue[0] = packet[room:]
			return append(batch, packet[:room])
		}
		p.queue[0], p.queue = nil, p.queue[1:]
		batch = append(batch, packet)
		room -= len(packet)
	}
	return batch
}
