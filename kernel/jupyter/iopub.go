package jupyter

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// maxTopics bounds the subscriptions of one peer. Front ends make one.
const maxTopics = 64

// A publisher broadcasts on the iopub channel.
type publisher struct {
	*socket
	session *session

	paceMu         sync.Mutex
	messages, text allowance
}

func newPublisher(s *socket, session *session) *publisher {
	return &publisher{
		socket: s, session: session,
		messages: allowance{rate: s.limits.messageRate},
		text:     allowance{rate: s.limits.textRate},
	}
}

// subscribe handles a message from a subscriber: 1 to subscribe or 0 to
// cancel, followed by a prefix of the topics that it concerns.
func (p *publisher) subscribe(m *member, frames [][]byte) {
	if len(frames) != 1 || len(frames[0]) == 0 {
		return
	}
	verb, topic := frames[0][0], frames[0][1:]

	p.mu.Lock() // held throughout, so that nothing overtakes the welcome
	defer p.mu.Unlock()
	if i := slices.Index(m.topics, string(topic)); verb == 0 && i >= 0 {
		m.topics = slices.Delete(m.topics, i, i+1)
	} else if verb == 1 && len(m.topics) < maxTopics {
		m.topics = append(m.topics, string(topic))
		welcome := p.session.message("iopub_welcome", nil, Encode(map[string]string{"subscription": string(topic)}))
		welcome.prefix = [][]byte{topic}
		m.post(pack(p.session.frames(welcome)))
	}
}

// announce broadcasts m without waiting, and returns its size. It is for
// messages of which a request makes a fixed number.
func (p *publisher) announce(m *message) int {
	topic := "kernel." + p.session.id + "." + m.Type
	m.prefix = [][]byte{[]byte(topic)}
	packet := pack(p.session.frames(m))

	p.mu.Lock()
	defer p.mu.Unlock()
	for _, member := range p.members {
		if slices.ContainsFunc(member.topics, func(prefix string) bool { return strings.HasPrefix(topic, prefix) }) {
			member.post(packet)
		}
	}
	return len(packet)
}

// publish broadcasts m, and holds up a caller that is faster than a subscriber
// or than Jupyter Server allows.
func (p *publisher) publish(m *message) {
	for _, member := range p.snapshot() {
		member.awaitRoom()
	}
	size, now := p.announce(m), time.Now()

	p.paceMu.Lock()
	wait := p.messages.spend(now, 1)
	if EventKind(m.Type) == StreamEvent {
		wait = max(wait, p.text.spend(now, size))
	}
	p.paceMu.Unlock()
	time.Sleep(wait)
}

// status announces "busy" or "idle" on behalf of a request.
func (p *publisher) status(state string, request *message) {
	p.announce(p.session.message("status", request, []byte(`{"execution_state":"`+state+`"}`)))
	if state == "idle" { // at which the server, too, starts counting afresh
		p.paceMu.Lock()
		p.messages.repaid, p.text.repaid = time.Time{}, time.Time{}
		p.paceMu.Unlock()
	}
}

// burst is how far ahead of its rate an allowance may be spent.
const burst = 2 * time.Second

// An allowance is a token bucket, kept as the time at which it is full again.
type allowance struct {
	rate   float64 // units a second
	repaid time.Time
}

// spend takes n units and returns how long to wait before taking more.
func (a *allowance) spend(now time.Time, n int) time.Duration {
	if a.repaid.Before(now) {
		a.repaid = now
	}
	a.repaid = a.repaid.Add(time.Duration(float64(n) / a.rate * float64(time.Second)))
	return max(0, a.repaid.Sub(now)-burst)
}
