package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/google/uuid"
)

type commContent struct {
	ID     string          `json:"comm_id"`
	Target string          `json:"target_name,omitempty"`
	Data   json.RawMessage `json:"data"`
}

// A commTable holds the open comms.
type commTable struct {
	targets map[string]CommHandler

	mu      sync.Mutex
	open    map[string]*comm
	waiting map[string]int // how many messages to each comm are queued
}

// expect notes a request that joins the queue, if it is a message to a comm.
func (t *commTable) expect(r *request) {
	var content commContent
	if CommKind(r.Type) != CommReceived || decodeContent(r.message, &content) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waiting[content.ID]++
}

// take notes that a message to a comm has left the queue, and reports whether
// there are more.
func (t *commTable) take(id string) (more bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.waiting[id]--; t.waiting[id] > 0 {
		return true
	}
	delete(t.waiting, id)
	return false
}

func (t *commTable) add(c *comm) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[c.id] = c
}

// get returns the open comm id, or nil. If closing, it also removes it.
func (t *commTable) get(id string, closing bool) *comm {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := t.open[id]
	if closing {
		delete(t.open, id)
	}
	return c
}

// A comm implements [Comm].
type comm struct {
	server     *server
	id, target string
	handler    CommHandler
}

func (c *comm) ID() string                  { return c.id }
func (c *comm) Send(msg CommMessage) error  { return c.send(CommReceived, msg) }
func (c *comm) Close(msg CommMessage) error { return c.send(CommClosed, msg) }

// send publishes msg on behalf of the latest request, since front ends tell
// the answers to their own messages by the parent.
func (c *comm) send(kind CommKind, msg CommMessage) error {
	if err := msg.check(); err != nil {
		return err
	}
	if c.server.comms.get(c.id, kind == CommClosed) == nil {
		return fmt.Errorf("comm %s to %s is closed: open a new one", c.id, c.target)
	}
	c.server.mu.Lock()
	out := c.server.latest
	c.server.mu.Unlock()
	out.sendComm(kind, commContent{ID: c.id}, msg)
	return nil
}

func (m CommMessage) check() error {
	for _, object := range []json.RawMessage{m.Data, m.Metadata} {
		if len(object) > 0 && !json.Valid(object) {
			return fmt.Errorf("cannot send %.40q on a comm: it is not valid JSON", object)
		}
	}
	return nil
}

func (o *output) OpenComm(target string, msg CommMessage, handler CommHandler) (Comm, error) {
	if err := msg.check(); err != nil {
		return nil, err
	}
	c := &comm{server: o.server, id: uuid.NewString(), target: target, handler: handler}
	o.server.comms.add(c)
	o.sendComm(CommOpened, commContent{ID: c.id, Target: target}, msg)
	return c, nil
}

// sendComm publishes even for a silent request: a comm is state, not output.
func (o *output) sendComm(kind CommKind, content commContent, msg CommMessage) {
	content.Data = orEmpty(msg.Data)
	m := o.server.session.message(string(kind), o.request.message, Encode(content))
	m.metadata, m.buffers = msg.Metadata, msg.Buffers

	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.server.iopub.publish(m)
}

// commEvent serves comm_open, comm_msg and comm_close.
func (s *server) commEvent(ctx context.Context, r *request) (json.RawMessage, error) {
	var content commContent
	if err := decodeContent(r.message, &content); err != nil {
		return nil, err
	}
	kind := CommKind(r.Type)
	more := kind == CommReceived && s.comms.take(content.ID)
	if kind == CommOpened {
		handler, ok := s.comms.targets[content.Target]
		if !ok {
			refusal := commContent{ID: content.ID, Data: emptyObject}
			s.iopub.announce(s.session.message(string(CommClosed), r.message, Encode(refusal)))
			return nil, nil
		}
		s.comms.add(&comm{server: s, id: content.ID, target: content.Target, handler: handler})
	}
	c := s.comms.get(content.ID, kind == CommClosed)
	if c == nil || c.handler == nil { // the message may have crossed our comm_close
		return nil, nil
	}

	out := s.newOutput(ctx, r, false, false)
	event := CommEvent{kind, c, CommMessage{Data: orEmpty(content.Data), Metadata: r.metadata, Buffers: r.buffers}, more}
	err := s.recovering(func() error { return c.handler(ctx, event, out) })
	out.end()
	if err != nil {
		out.conclude(ErrorEvent, Encode(ErrorOf(err)))
		if kind == CommOpened && s.comms.get(c.id, true) != nil {
			out.sendComm(CommClosed, commContent{ID: c.id}, CommMessage{})
		}
	}
	return nil, nil
}

func (s *server) commInfo(_ context.Context, r *request) (json.RawMessage, error) {
	type target struct {
		Name string `json:"target_name"`
	}
	var asked target
	if err := decodeContent(r.message, &asked); err != nil {
		return nil, err
	}
	comms := map[string]target{}
	s.comms.mu.Lock()
	defer s.comms.mu.Unlock()
	for id, c := range s.comms.open {
		if asked.Name == "" || asked.Name == c.target {
			comms[id] = target{c.target}
		}
	}
	return Encode(struct {
		outcome
		Comms map[string]target `json:"comms"`
	}{succeeded, comms}), nil
}
