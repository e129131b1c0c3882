package jupyter

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
)

// The framing of ZMTP 3, https://rfc.zeromq.org/spec/23/.
const (
	greetingSize = 64
	flagMore     = 1
	flagLong     = 2

	// frameCost is charged for each frame on top of its size, so that a
	// message of endless empty frames reaches its limit too.
	frameCost = 64
)

var errTooLarge = errors.New("the message is too large")

// pack returns the bytes of a message on the wire. They are made once for all
// subscribers, and leave in one write.
func pack(frames [][]byte) []byte {
	size := 0
	for _, frame := range frames {
		size += 9 + len(frame)
	}
	packet := make([]byte, 0, size)
	for i, frame := range frames {
		var flags byte
		if i < len(frames)-1 {
			flags = flagMore
		}
		if len(frame) > 255 {
			packet = binary.BigEndian.AppendUint64(append(packet, flags|flagLong), uint64(len(frame)))
		} else {
			packet = append(packet, flags, byte(len(frame)))
		}
		packet = append(packet, frame...)
	}
	return packet
}

// A guardedConn is the connection as zmq4 sees it, from one goroutine.
//
// zmq4 allocates whatever length a frame claims, so Read checks each length
// before zmq4 sees it. zmq4 also writes its handshake and PONGs in pieces, so
// Write collects them and the next Read posts them whole, where they cannot
// land in the middle of a message.
type guardedConn struct {
	net.Conn
	in      *bufio.Reader
	post    func(packet []byte)
	written []byte

	limit   uint64 // the size of the largest message
	used    uint64 // by the frames of this message so far
	cleared uint64 // bytes to read before the next frame header
}

func (g *guardedConn) Write(p []byte) (int, error) {
	g.written = append(g.written, p...)
	return len(p), nil
}

func (g *guardedConn) Read(p []byte) (int, error) {
	if g.written != nil {
		g.post(g.written)
		g.written = nil
	}
	if g.cleared == 0 {
		if err := g.clearFrame(); err != nil {
			return 0, err
		}
	}
	n, err := g.in.Read(p[:min(uint64(len(p)), g.cleared)])
	g.cleared -= uint64(n)
	return n, err
}

// clearFrame lets the next frame through if its message stays within the limit.
func (g *guardedConn) clearFrame() error {
	head, err := g.in.Peek(2)
	if err != nil {
		return err
	}
	size := uint64(head[1])
	if head[0]&flagLong != 0 {
		if head, err = g.in.Peek(9); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(head[1:])
	}
	if size > g.limit || g.used+size+frameCost > g.limit {
		return errTooLarge
	}
	g.used += size + frameCost
	if head[0]&flagMore == 0 {
		g.used = 0
	}
	g.cleared = uint64(len(head)) + size
	return nil
}
