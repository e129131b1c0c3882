package jupyter

import (
	"context"
	"io"
	"sync"
	"time"
)

// endOfInput is the line with which front ends report Ctrl-D.
const endOfInput = "\x04"

type inputRequest struct {
	Prompt   string `json:"prompt"`
	Password bool   `json:"password"`
}

type inputReply struct {
	Value string `json:"value"`
}

func (o *output) Input(ctx context.Context, prompt string, password bool) (string, error) {
	if !o.allowStdin {
		return "", ErrNoInput
	}
	o.mu.Lock()
	o.flush()
	o.mu.Unlock()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-o.ctx.Done():
			cancel(context.Cause(o.ctx))
		case <-o.ended:
			cancel(ErrNoInput)
		case <-ctx.Done():
		}
	}()
	switch { // so that no prompt appears which nobody waits for
	case isClosed(o.ended):
		return "", ErrNoInput
	case o.ctx.Err() != nil:
		return "", context.Cause(o.ctx)
	}
	return o.server.stdin.ask(ctx, o.request, inputRequest{prompt, password})
}

// A prompter asks questions on the stdin channel, one at a time.
type prompter struct {
	socket  *socket
	session *session
	turn    chan struct{} // holds a token while a question is open

	mu   sync.Mutex
	open *question
}

type question struct {
	id     string
	cell   *request
	answer chan string
}

// ask puts a question to the front end that sent cell.
func (p *prompter) ask(ctx context.Context, cell *request, content inputRequest) (string, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
	to, err := p.await(ctx, cell.identity)
	if err != nil {
		return "", err
	}
	m := p.session.message("input_request", cell.message, Encode(content))
	m.prefix = cell.prefix
	q := &question{id: m.ID, cell: cell, answer: make(chan string, 1)}
	p.setOpen(q)
	defer p.setOpen(nil)
	to.post(pack(p.session.frames(m)))

	select {
	case line := <-q.answer:
		if line == endOfInput {
			return "", io.EOF
		}
		return line, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// await returns the stdin connection of an identity. A front end connects its
// channels independently, so this one may be a little behind the shell's.
func (p *prompter) await(ctx context.Context, identity string) (*member, error) {
	deadline := time.After(p.socket.limits.handshake)
	for ctx.Err() == nil {
		m, joined := p.socket.find(identity)
		if m != nil {
			return m, nil
		}
		select {
		case <-joined:
		case <-deadline:
			return nil, ErrNoInput
		case <-ctx.Done():
		}
	}
	return nil, context.Cause(ctx)
}

func (p *prompter) setOpen(q *question) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open = q
}

// deliver takes a message from the stdin channel. It ignores another front
// end's answer, and a late answer to an abandoned question.
func (p *prompter) deliver(r *request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	q := p.open
	var reply inputReply
	if q == nil || r.Type != "input_reply" || r.identity != q.cell.identity || decodeContent(r.message, &reply) != nil {
		return
	}
	// Front ends differ in which parent they name, if any.
	if parent := r.parentID(); parent == "" || parent == q.id || parent == q.cell.ID {
		q.answer <- reply.Value
		p.open = nil
	}
}
