package jupyter

import (
	"context"
	"testing"
)

func TestCommOpenedByTheFrontEnd(t *testing.T) {
	shell, _, iopub := start(t, newFake()).frontEnd()
	opened := iopub.during(t, shell.send("comm_open", `{"comm_id":"c","target_name":"echo","data":{"n":1}}`))
	equal(t, types(opened), []string{"stream", "comm_msg"})
	has(t, opened[1], `{"comm_id":"c","data":{"n":1}}`)
	has(t, shell.ask("comm_info_request", `{}`), `{"comms":{"c":{"target_name":"echo"}}}`)
	has(t, shell.ask("comm_info_request", `{"target_name":"other"}`), `{"comms":{}}`)

	m := shell.session.message("comm_msg", nil, []byte(`{"comm_id":"c","data":{}}`))
	m.metadata, m.buffers = []byte(`{"version":"2.1.0"}`), [][]byte{{0, 255}, make([]byte, 1<<20)}
	shell.sendMessage(m)
	echo := iopub.during(t, m)[1]
	equal(t, echo.metadata, m.metadata)
	equal(t, echo.buffers, m.buffers)

	has(t, iopub.during(t, shell.send("comm_close", `{"comm_id":"c"}`))[0], `{"text":"comm_close"}`)
	has(t, shell.ask("comm_info_request", `{}`), `{"comms":{}}`)
	equal(t, len(iopub.during(t, shell.send("comm_msg", `{"comm_id":"c"}`))), 0)
}

func TestCommRefused(t *testing.T) {
	lang := newFake()
	lang.targets["broken"] = func(context.Context, CommEvent, Output) error { panic("oops") }
	shell, _, iopub := start(t, lang).frontEnd()
	for target, want := range map[string][]string{"unknown": {"comm_close"}, "broken": {"error", "comm_close"}} {
		equal(t, types(iopub.during(t, shell.send("comm_open", `{"comm_id":"c","target_name":"`+target+`"}`))), want)
		has(t, shell.ask("comm_info_request", `{}`), `{"comms":{}}`)
	}
}

func TestCommOpenedByTheKernel(t *testing.T) {
	block := func(ctx context.Context, _ CommEvent, _ Output) error {
		<-ctx.Done()
		return context.Cause(ctx)
	}
	comms := make(chan Comm, 1)
	k := start(t, running(func(_ context.Context, out Output) error {
		comm, err := out.OpenComm("widget", CommMessage{Data: []byte(`{"state":1}`)}, block)
		comms <- comm
		return err
	}))
	shell, _, iopub := k.frontEnd()
	shell.send("execute_request", `{"code":"go"}`)
	comm := <-comms
	has(t, iopub.until("comm_open"), `{"comm_id":"`+comm.ID()+`","target_name":"widget","data":{"state":1}}`)
	iopub.until("status")

	shell.send("comm_msg", `{"comm_id":"`+comm.ID()+`"}`)
	has(t, iopub.next(), `{"execution_state":"busy"}`)
	k.interrupt()
	has(t, iopub.next(), `{"ename":"Interrupt"}`)

	if comm.Send(CommMessage{Data: []byte("{")}) == nil {
		t.Error("sent invalid JSON")
	}
	must(0, comm.Close(CommMessage{}))
	has(t, iopub.until("comm_close"), `{"comm_id":"`+comm.ID()+`","data":{}}`)
	if comm.Send(CommMessage{}) == nil {
		t.Error("sent on a closed comm")
	}
}

func TestCommKnowsOfMessagesThatWait(t *testing.T) {
	lang, release, more := newFake(), make(chan struct{}), make(chan bool, 4)
	lang.targets["slow"] = func(_ context.Context, e CommEvent, _ Output) error {
		<-release
		more <- e.More
		return nil
	}
	k := start(t, lang)
	shell, _, iopub := k.frontEnd()
	shell.send("comm_open", `{"comm_id":"c","target_name":"slow"}`)
	iopub.until("status")
	for _, id := range []string{"c", "c", "c", "other"} {
		shell.send("comm_msg", `{"comm_id":"`+id+`"}`)
	}
	eventually(t, "the messages are queued", func() bool { return len(k.queue) == 4 })
	close(release)
	equal(t, []bool{<-more, <-more, <-more, <-more}, []bool{false, true, true, false})
}

func TestCellIsKnownByItsMetadata(t *testing.T) {
	for metadata, want := range map[string]string{`{"cellId":"c7"}`: "c7", `{"cellId":7}`: "", `{}`: ""} {
		equal(t, cellID(&request{message: &message{metadata: []byte(metadata)}}), want)
	}
}
