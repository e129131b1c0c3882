package jupyter

import (
	"bytes"
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
)

const protocolVersion = "5.5"

var (
	delimiter   = []byte("<IDS|MSG>")
	emptyObject = json.RawMessage("{}")

	errSignature = errors.New("its signature is wrong: both sides must use one connection file")
	errReplay    = errors.New("it repeats an earlier message")
)

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A message is one Jupyter message. Its parts stay JSON until they are needed.
type message struct {
	header
	prefix    [][]byte        // routing identities, or the topic on iopub
	rawHeader json.RawMessage // quoted whole as the parent of what answers it
	parent    json.RawMessage
	metadata  json.RawMessage
	content   json.RawMessage
	buffers   [][]byte
}

// parentID returns the id of the message that m answers, or "".
func (m *message) parentID() string {
	var parent header
	if json.Unmarshal(m.parent, &parent) != nil {
		return ""
	}
	return parent.ID
}

// decodeContent fills v, which holds the defaults, from m's content.
func decodeContent[T any](m *message, v *T) error {
	if err := json.Unmarshal(m.content, v); err != nil {
		return fmt.Errorf("malformed %s: %w", m.Type, err)
	}
	return nil
}

// A session makes, signs and verifies the messages of one party.
type session struct {
	id     string
	signer signer
	seen   replayGuard
}

func newSession(c Connection) (*session, error) {
	signer, err := newSigner(c.SignatureScheme, c.Key)
	return &session{id: uuid.NewString(), signer: signer}, err
}

// message returns a new message. The parent may be nil.
func (s *session) message(kind string, parent *message, content json.RawMessage) *message {
	m := &message{content: content, header: header{
		ID:       uuid.NewString(),
		Type:     kind,
		Session:  s.id,
		Username: "kernel",
		Date:     time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
		Version:  protocolVersion,
	}}
	m.rawHeader = Encode(m.header)
	if parent != nil {
		m.parent = parent.rawHeader
	}
	return m
}

// frames returns m signed and ready to send.
func (s *session) frames(m *message) [][]byte {
	parts := [][]byte{m.rawHeader, orEmpty(m.parent), orEmpty(m.metadata), orEmpty(m.content)}
	return slices.Concat(m.prefix, [][]byte{delimiter, s.signer.sign(parts)}, parts, m.buffers)
}

// parse verifies frames and returns the message that they hold. No JSON is
// read before the signature has been checked.
func (s *session) parse(frames [][]byte) (*message, error) {
	at := slices.IndexFunc(frames, func(f []byte) bool { return bytes.Equal(f, delimiter) })
	if at < 0 || len(frames) < at+6 {
		return nil, errors.New("it lacks the delimiter or one of the five frames after it")
	}
	signature, parts := frames[at+1], frames[at+2:at+6]
	if want := s.signer.sign(parts); want != nil {
		if !hmac.Equal(signature, want) {
			return nil, errSignature
		}
		if !s.seen.fresh(signature) {
			return nil, errReplay
		}
	}
	m := &message{
		prefix: frames[:at:at], rawHeader: parts[0], parent: parts[1],
		metadata: parts[2], content: parts[3], buffers: frames[at+6:],
	}
	if err := json.Unmarshal(m.rawHeader, &m.header); err != nil {
		return nil, fmt.Errorf("its header is malformed: %w", err)
	}
	if m.Type == "" {
		return nil, errors.New("its header has no msg_type")
	}
	return m, nil
}

func orEmpty(object json.RawMessage) json.RawMessage {
	if len(object) == 0 {
		return emptyObject
	}
	return object
}
