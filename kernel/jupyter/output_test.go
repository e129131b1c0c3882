package jupyter

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// untimed leaves it to size and order alone when output is published.
func untimed(l *limits) { l.coalesce, l.update = time.Hour, time.Hour }

func printed(events []Event, stream string) string {
	var text strings.Builder
	for _, e := range events {
		if e.Stream == stream {
			text.WriteString(e.Text)
		}
	}
	return text.String()
}

func lines(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintln(&text, "line", i)
	}
	return text.String()
}

func TestOutputIsCoalescedInOrder(t *testing.T) {
	_, events := start(t, newFake(), untimed).exec("print a\nprint b\nwarn c\nprint d\nshow e\nprint f\nclear wait\nprint g\nfail h")
	equal(t, describe(events), []string{
		"stdout a\nb\n", "stderr c\n", "stdout d\n", "display_data e", "stdout f\n",
		"clear_output true", "stdout g\n", "error Failure: h",
	})
}

func TestUTF8(t *testing.T) {
	long := strings.Repeat("𝛑é", chunkSize)
	_, events := start(t, running(func(_ context.Context, out Output) error {
		for _, b := range []byte("𝛑") {
			write(out.Stdout(), string([]byte{b}))
			out.Display("", Text("between the bytes"))
		}
		write(out.Stdout(), "a\xffb"+long+"\xc3")
		return nil
	})).exec("go")
	equal(t, printed(events, "stdout"), "𝛑a\ufffdb"+long+"\ufffd")
}

func TestConcurrentPrintsStayWhole(t *testing.T) {
	_, events := start(t, running(func(_ context.Context, out Output) error {
		var wg sync.WaitGroup
		for g := range 8 {
			wg.Go(func() {
				for i := range 1000 {
					fmt.Fprintln(out.Stdout(), g, i)
				}
			})
		}
		wg.Wait()
		return nil
	})).exec("go")
	var next [8]int
	for line := range strings.Lines(printed(events, "stdout")) {
		var g, i int
		must(fmt.Sscan(line, &g, &i))
		equal(t, i, next[g])
		next[g]++
	}
	equal(t, next, [8]int{1000, 1000, 1000, 1000, 1000, 1000, 1000, 1000})
}

func TestLongOutputIsCutAndKeepsItsTail(t *testing.T) {
	k := start(t, newFake(), untimed, func(l *limits) { l.cellText, l.tail = len(lines(0, 100)), 35 })
	_, events := k.exec("flood 10000\nshow picture\nvalue result")
	got := describe(events)
	if len(got) != 5 || !strings.HasPrefix(got[1], "stderr \nOutput was cut") {
		t.Fatalf("got %q", got)
	}
	equal(t, got[0], "stdout "+lines(0, 100))
	equal(t, got[2:], []string{"display_data picture", "stdout " + lines(9997, 10000), "execute_result result"})

	_, events = k.exec("flood 100\nclear\nflood 100")
	equal(t, describe(events), []string{"stdout " + lines(0, 100), "clear_output false", "stdout " + lines(0, 100)})
}

func TestEndlessPrintingHoldsNoMemory(t *testing.T) {
	k := start(t, running(func(_ context.Context, out Output) error {
		for i := range 100_000 {
			write(out.Stdout(), strings.Repeat("x", i%1000))
			write(out.Stderr(), "y")
		}
		o := out.(*output)
		o.mu.Lock()
		defer o.mu.Unlock()
		if held := cap(o.pending) + cap(o.stdout.tail) + cap(o.stderr.tail); held > 16*defaultLimits.tail {
			return fmt.Errorf("%d bytes are held", held)
		}
		return nil
	}), untimed, func(l *limits) { l.cellOutputs = 100 })
	reply, events := k.exec("go")
	equal(t, reply.Error, nil)
	equal(t, len(events), 100+1+2) // and the notice, and two tails
}

func TestDisplaysAreCutAndKeepTheLast(t *testing.T) {
	for _, limit := range []func(*limits){
		func(l *limits) { l.cellOutputs = 3 },
		func(l *limits) { l.cellData = 3 * 32 << 10 },
	} {
		_, events := start(t, numbered(20), limit).exec("go\nfail still shown")
		got := describe(events)
		if len(got) != 13 || !strings.Contains(got[3], "Displays were cut") || got[12] != "error Failure: still shown" {
			t.Fatalf("got %.60q", got)
		}
		equal(t, []string{events[2].DisplayID, events[4].DisplayID, events[11].DisplayID}, []string{"2", "12", "19"})
	}

	_, events := start(t, newFake(), func(l *limits) { l.cellData = 0 }).exec("show old\nupdate new")
	events = slices.DeleteFunc(events, func(e Event) bool { return e.Kind != DisplayEvent })
	equal(t, describe(events), []string{"display_data new"})
}

func TestCutOutputFailsACellOfABatch(t *testing.T) {
	k := start(t, newFake(), func(l *limits) {
		*l = batchLimits()
		l.cellText = len(lines(0, 100))
	})
	reply, _ := k.exec("flood 100")
	equal(t, reply.Error, nil)
	if reply, _ = k.exec("flood 101"); reply.Error == nil || reply.Error.Name != "too much output" {
		t.Errorf("got the error %v", reply.Error)
	}
}

func TestInterruptEndsAHugeWrite(t *testing.T) {
	k := start(t, running(func(ctx context.Context, out Output) error {
		write(out.Stdout(), strings.Repeat("x", 100<<20))
		return context.Cause(ctx)
	}), func(l *limits) { l.cellText = 1 << 30 })
	c := k.client()
	interrupt := sync.OnceFunc(k.interrupt)
	equal(t, must(c.Execute(k.ctx, Request{Code: "go"}, func(Event) { interrupt() })).Error.Name, "Interrupt")
}

// TestPaceStaysUnderTheServersLimits replays a sender that never pauses, on a
// clock of its own, against Jupyter Server's window.
func TestPaceStaysUnderTheServersLimits(t *testing.T) {
	const window = 3 * time.Second
	for _, c := range []struct {
		rate        float64
		size, limit int
	}{
		{defaultLimits.messageRate, 1, 3000},
		{defaultLimits.textRate, 6*chunkSize + 1000, 3_000_000}, // JSON can take six bytes for one
	} {
		a, now := allowance{rate: c.rate}, time.Now()
		var recent []time.Time
		for range 10_000 {
			for recent = append(recent, now); now.Sub(recent[0]) > window; {
				recent = recent[1:]
			}
			if sent := len(recent) * c.size; sent > c.limit {
				t.Fatalf("sent %d in one window, with a limit of %d", sent, c.limit)
			}
			now = now.Add(a.spend(now, c.size))
		}
	}
}

func TestUpdatesAreThrottled(t *testing.T) {
	k := start(t, running(func(_ context.Context, out Output) error {
		for i := range 1000 {
			out.Update("id", Text(strconv.Itoa(i)))
		}
		return nil
	}), untimed)
	_, events := k.exec("show first\ngo")
	if len(events) > 3 {
		t.Errorf("got %d outputs, want the display and at most the first and last rounds", len(events))
	}
	equal(t, describe(events[len(events)-1:]), []string{"update_display_data 999"})
	equal(t, events[len(events)-1].DisplayID, "id")

	_, events = k.exec("update older\nshow newer")
	equal(t, describe(events), []string{"update_display_data older", "display_data newer"})
}

func TestOutputOutlivesItsCell(t *testing.T) {
	outputs := make(chan Output, 1)
	k := start(t, running(func(_ context.Context, out Output) error {
		outputs <- out
		return nil
	}), func(l *limits) { l.cellText, l.tail = len(lines(0, 1)), 10 })
	shell, _, iopub := k.frontEnd()
	cell := shell.send("execute_request", `{"code":"go"}`)
	iopub.during(t, cell)
	out := <-outputs

	write(out.Stdout(), lines(0, 1))
	late := iopub.next()
	has(t, late, `{"text":"line 0\n"}`)
	equal(t, late.parentID(), cell.ID)

	out.Update("id", Text("first"))
	has(t, iopub.next(), `{"data":{"text/plain":"first"}}`)
	out.Update("id", Text("last"))
	has(t, iopub.next(), `{"data":{"text/plain":"last"}}`)

	write(out.Stdout(), lines(1, 100))
	has(t, iopub.next(), `{"name":"stderr"}`)
	has(t, iopub.next(), `{"text":"line 99\n"}`)
}

func TestBundles(t *testing.T) {
	plain := Text("a <picture>")
	rich := plain.WithImage("image/png", []byte{1, 2, 3}, 40, 30)
	equal(t, len(plain.Data), 1)
	equal(t, string(Encode(rich)), `{"data":{"image/png":"AQID","text/plain":"a <picture>"},"metadata":{"image/png":{"height":30,"width":40}}}`)

	_, events := start(t, running(func(_ context.Context, out Output) error {
		out.Display("", rich)
		out.Display("", plain.WithJSON("application/json", []byte("{")))
		return nil
	})).exec("go")
	equal(t, events[0].Bundle, rich)
	equal(t, describe(events[1:]), []string{"stderr cannot display application/json: \"{\" is not valid JSON\n"})
}

func BenchmarkPrint(b *testing.B) {
	start(b, running(func(_ context.Context, out Output) error {
		line := []byte("a line of ordinary length\n")
		for range b.N {
			must(out.Stdout().Write(line))
		}
		return nil
	}), unpaced).exec("go")
}

func TestTheEndOfACellPublishesWhatWasPrintedToAnyEarlierOne(t *testing.T) {
	var outputs []Output
	k := start(t, running(func(_ context.Context, out Output) error {
		if outputs = append(outputs, out); len(outputs) == 3 {
			write(outputs[0].Stdout(), "late")
		}
		return nil
	}), func(l *limits) { l.coalesce = time.Hour })
	c, printed := k.client(), ""
	for range 3 {
		must(c.Execute(k.ctx, Request{Code: "go", Late: true}, func(e Event) { printed += e.Text }))
	}
	equal(t, printed, "late")
}
