package jupyter

import (
	"context"
	"io"
	"testing"
)

const askName = `{"code":"input name?","allow_stdin":true}`

func TestInputGoesToTheSender(t *testing.T) {
	k := start(t, newFake())
	_, stranger, iopub := k.frontEnd()
	shell := k.wire(shellChannel, "sender")
	cell := shell.send("execute_request", askName)
	iopub.until("execute_input")
	stdin := k.wire(stdinChannel, "sender") // later than the cell
	equal(t, stdin.next().parentID(), cell.ID)

	k.stdin.deliver(&request{identity: "stranger", message: stranger.session.message("input_reply", nil, []byte(`{"value":"theirs"}`))})
	stdin.send("input_reply", `{"value":"mine"}`)
	has(t, iopub.until("execute_result"), `{"data":{"text/plain":"mine"}}`)
}

func TestInputCanBeInterrupted(t *testing.T) {
	k := start(t, newFake())
	shell, stdin, iopub := k.frontEnd()
	shell.send("execute_request", askName)
	abandoned := stdin.next()
	k.interrupt()
	has(t, shell.next(), `{"ename":"Interrupt"}`)

	shell.send("execute_request", askName)
	current := stdin.next()
	stdin.sendMessage(stdin.session.message("input_reply", abandoned, []byte(`{"value":"late"}`)))
	stdin.sendMessage(stdin.session.message("input_reply", current, []byte(`{"value":"timely"}`)))
	has(t, iopub.until("execute_result"), `{"data":{"text/plain":"timely"}}`)
}

func TestInputUnavailable(t *testing.T) {
	outputs := make(chan Output, 1)
	k := start(t, running(func(_ context.Context, out Output) error {
		outputs <- out
		return nil
	}))
	c := k.client()
	equal(t, must(c.Execute(k.ctx, Request{Code: "input"}, nil)).Error.Value, ErrNoInput.Error())

	atEnd := func(context.Context, string, bool) (string, error) { return "", io.EOF }
	equal(t, must(c.Execute(k.ctx, Request{Code: "go\ninput", Input: atEnd}, nil)).Error.Value, io.EOF.Error())

	_, err := (<-outputs).Input(k.ctx, "after the cell", false)
	equal(t, err, ErrNoInput)
}
