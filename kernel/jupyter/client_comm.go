package jupyter

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"
)

// OpenComm sends data to a comm target that closes its comms itself, and returns when the kernel is
// idle again. It calls handle, and fails, as [Client.Execute] does.
func (c *Client) OpenComm(ctx context.Context, target string, data json.RawMessage, handle func(Event)) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	content := commContent{ID: uuid.NewString(), Target: target, Data: orEmpty(data)}
	answers, end := c.start(shellChannel, c.session.message(string(CommOpened), nil, Encode(content)))
	defer end()
	for {
		select {
		case m := <-answers.outputs:
			if idle, err := c.reportInOrder(m, handle); idle || err != nil {
				return err
			}
		case <-c.lost[iopubChannel]:
			return ErrDisconnected
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
