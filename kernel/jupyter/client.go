package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// ErrDisconnected means that the kernel has exited, or the client was closed.
var ErrDisconnected = errors.New("the connection to the kernel was lost")

// maxReply bounds a message from the kernel.
const maxReply = 1 << 30

// A Client talks to one kernel. It is safe for concurrent use.
type Client struct {
	session *session
	info    Info
	peers   [heartbeatChannel]*peer
	lost    [heartbeatChannel]chan struct{} // closed after a channel's last message
	hearing chan struct{}                   // closed by the first message on iopub

	mu    sync.Mutex
	calls map[string]*call // by the id of the request

	keepsLate bool       // see Request.Late
	late      []*message // of iopub, that came after their call had ended
}

// A call receives the messages that answer one request.
type call struct {
	replies, outputs, prompts chan *message
	done                      chan struct{}
}

// Dial connects to a kernel, which may still be starting, and returns once it
// answers and none of its output can be missed. It keeps trying until ctx
// ends, so end ctx if the kernel's process exits. Later ctx has no effect.
func Dial(ctx context.Context, conn Connection) (*Client, error) {
	if err := conn.check(); err != nil {
		return nil, err
	}
	session, err := newSession(conn)
	if err != nil {
		return nil, err
	}
	c := &Client{session: session, hearing: make(chan struct{}), calls: map[string]*call{}}
	for ch := range heartbeatChannel {
		if err := c.connect(ctx, conn, ch); err != nil {
			c.Close()
			_, address := conn.address(ch)
			return nil, fmt.Errorf("cannot reach the kernel's %s channel at %s: %w", ch, address, err)
		}
	}
	if err := c.awaitReady(ctx); err != nil {
		c.Close()
		return nil, fmt.Errorf("the kernel does not answer (%w): check that it was started with this connection file", err)
	}
	return c, nil
}

func (c *Client) connect(ctx context.Context, conn Connection, ch channel) error {
	network, address := conn.address(ch)
	var dialer net.Dialer
	start := time.Now()
	socket, err := dialer.DialContext(ctx, network, address)
	for err != nil {
		select {
		case <-time.After(min(time.Millisecond+time.Since(start)/10, 100*time.Millisecond)):
			socket, err = dialer.DialContext(ctx, network, address)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	p := newPeer(socket, defaultLimits)
	c.peers[ch], c.lost[ch] = p, make(chan struct{})
	kind := zmq4.Dealer
	if ch == iopubChannel {
		kind = zmq4.Sub
	}
	stop := context.AfterFunc(ctx, p.close)
	_, err = p.handshake(kind, c.session.id, false, maxReply)
	if !stop() {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	if ch == iopubChannel {
		p.post(pack([][]byte{{1}})) // subscribe to everything
	}
	go c.read(ch)
	return nil
}

// awaitReady asks for the kernel's info until iopub is heard. A kernel that
// sends no iopub_welcome is heard through the status of a later request.
func (c *Client) awaitReady(ctx context.Context) error {
	for {
		reply, err := c.ask(ctx, shellChannel, "kernel_info_request", nil)
		if err != nil {
			return err
		}
		select {
		case <-c.hearing:
			return decodeContent(reply, &c.info)
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// read hands each authentic message of a channel to the call that it answers.
func (c *Client) read(ch channel) {
	defer close(c.lost[ch])
	for {
		frames, err := c.peers[ch].receive()
		if err != nil {
			return
		}
		m, err := c.session.parse(frames)
		if err != nil {
			continue
		}
		if ch == iopubChannel && !isClosed(c.hearing) {
			close(c.hearing)
		}
		parent := m.parentID()
		c.mu.Lock()
		call := c.calls[parent]
		c.mu.Unlock()
		if call == nil {
			c.keepLate(ch, m)
			continue
		}
		to := call.replies
		switch ch {
		case iopubChannel:
			to = call.outputs
		case stdinChannel:
			to = call.prompts
		}
		select {
		case to <- m:
		case <-call.done:
			c.keepLate(ch, m)
		}
	}
}

func (c *Client) keepLate(ch channel, m *message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keepsLate && ch == iopubChannel {
		c.late = append(c.late, m)
	}
}

// start sends a request. The caller reads its answers until it calls end.
func (c *Client) start(ch channel, m *message) (answers *call, end func()) {
	answers = &call{make(chan *message), make(chan *message), make(chan *message), make(chan struct{})}
	c.mu.Lock()
	c.calls[m.ID] = answers
	c.mu.Unlock()
	c.send(ch, m)
	return answers, func() {
		close(answers.done)
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.calls, m.ID)
	}
}

func (c *Client) send(ch channel, m *message) { c.peers[ch].post(pack(c.session.frames(m))) }

// ask sends a request and returns its successful reply.
func (c *Client) ask(ctx context.Context, ch channel, kind string, content json.RawMessage) (*message, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	answers, end := c.start(ch, c.session.message(kind, nil, content))
	defer end()
	for {
		select {
		case reply := <-answers.replies:
			var result outcome
			if err := decodeContent(reply, &result); err != nil {
				return nil, err
			}
			if result.Error != nil {
				return nil, result.Error
			}
			return reply, nil
		case <-answers.outputs:
		case <-c.lost[ch]:
			return nil, ErrDisconnected
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// Info returns the kernel's description of itself.
func (c *Client) Info() Info { return c.info }

// Interrupt asks the kernel to interrupt what it is running. The cell's
// [Client.Execute] returns when that has happened.
func (c *Client) Interrupt(ctx context.Context) error {
	_, err := c.ask(ctx, controlChannel, "interrupt_request", nil)
	return err
}

// Shutdown asks the kernel to exit, and returns once it has agreed.
func (c *Client) Shutdown(ctx context.Context) error {
	_, err := c.ask(ctx, controlChannel, "shutdown_request", Encode(shutdownContent{}))
	return err
}

// Close disconnects from the kernel and leaves it running. It returns nil.
func (c *Client) Close() error {
	for _, p := range c.peers {
		if p != nil {
			p.close()
		}
	}
	return nil
}
