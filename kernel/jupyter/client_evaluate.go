package jupyter

import (
	"context"
	"errors"
)

// Evaluate returns the value of a user expression, which leaves no output, no
// history and no new execution count. Its failure is an *Error.
func (c *Client) Evaluate(ctx context.Context, code string) (Bundle, error) {
	const name = "value"
	m, err := c.ask(ctx, shellChannel, "execute_request", Encode(executeRequest{Silent: true, UserExpressions: map[string]string{name: code}}))
	if err != nil {
		return Bundle{}, err
	}
	var reply executeReply
	if err := decodeContent(m, &reply); err != nil {
		return Bundle{}, err
	}
	switch answer := reply.UserExpressions[name]; {
	case answer.Error != nil:
		return Bundle{}, answer.Error
	case answer.Bundle != nil:
		return *answer.Bundle, nil
	}
	return Bundle{}, errors.New("the kernel did not evaluate the expression")
}
