package jupyter

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"
)

// A watchedContext signals when it is asked whether it is done.
type watchedContext struct {
	context.Context
	looks chan struct{}
}

func (c watchedContext) Done() <-chan struct{} {
	select {
	case c.looks <- struct{}{}:
	default:
	}
	return c.Context.Done()
}

func TestDialWaitsForTheKernel(t *testing.T) {
	conn := must(NewConnection(IPC, socketDir(t)))
	clients := make(chan *Client)
	ctx := watchedContext{t.Context(), make(chan struct{}, 1)}
	go func() { clients <- must(Dial(ctx, conn)) }()
	for range 20 { // One attempt to connect looks at its context only a few times, so some have failed by now.
		<-ctx.looks
	}
	k := startOn(t, conn, newFake())
	c := <-clients
	defer c.Close()
	equal(t, c.Info(), newFake().Info())
	equal(t, must(c.Execute(k.ctx, Request{Code: "page help"}, nil)), Reply{Count: 1, Pages: []Bundle{Text("help")}})
	must(0, c.Shutdown(k.ctx))
	<-k.done
	_, err := c.Execute(k.ctx, Request{Code: "value 1"}, nil)
	equal(t, err, ErrDisconnected)
}

func TestDialHonoursItsContext(t *testing.T) {
	wrongKey := start(t, newFake()).conn
	wrongKey.Key = "wrong"
	for _, conn := range []Connection{must(NewConnection(IPC, socketDir(t))), wrongKey} {
		exited := errors.New("the kernel exited")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, exited)
		if _, err := Dial(ctx, conn); !errors.Is(err, exited) {
			t.Errorf("got %v, want the context's cause", err)
		}
		cancel()
	}
}

func TestExecuteHonoursItsContext(t *testing.T) {
	k := start(t, newFake())
	c := k.client()
	ctx, cancel := context.WithCancel(k.ctx)
	_, err := c.Execute(ctx, Request{Code: "print running\nblock"}, func(Event) { cancel() })
	equal(t, err, context.Canceled)

	queued := make(chan Reply)
	go func() { queued <- must(c.Execute(k.ctx, Request{Code: "value 1"}, nil)) }()
	eventually(t, "the cell is queued", func() bool { return len(k.queue) == 1 })
	must(0, c.Interrupt(k.ctx))
	equal(t, (<-queued).Error.Name, "Aborted")
	equal(t, must(c.Execute(k.ctx, Request{Code: "value 2"}, nil)), Reply{Count: 2})
}

func TestConcurrentCellsGetTheirOwnOutput(t *testing.T) {
	k := start(t, newFake())
	c := k.client()
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			var events []Event
			n := strconv.Itoa(i)
			must(c.Execute(k.ctx, Request{Code: "print " + n + "\nvalue " + n}, func(e Event) { events = append(events, e) }))
			equal(t, describe(events), []string{"stdout " + n + "\n", "execute_result " + n})
		})
	}
	wg.Wait()
}

func BenchmarkRoundTrip(b *testing.B) {
	k := startOn(b, must(NewConnection(TCP, "")), newFake())
	c := k.client()
	for b.Loop() {
		must(c.Execute(k.ctx, Request{Code: "value 1"}, nil))
	}
}
