package eval_test

import (
	"context"
	"regexp"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"
)

// signal is a statement that prints "go" from another goroutine. A print of the
// cell's own would check for an interrupt as it returned. After signal, the first
// check is that of the code under test.
const signal = "func() { go fmt.Println(\"go\") }()\n"

// runBeside runs a cell, and beside it a function that may interrupt it. That
// function's context ends with the cell.
func (n *notebook) runBeside(ctx context.Context, code string, beside func(ctx context.Context, interrupt func())) error {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() { defer close(done); beside(ctx, cancel) }()
	err := n.run(ctx, code)
	cancel()
	<-done
	return err
}

// interruptOnSignal runs a cell, and interrupts it once "go" is printed.
func (n *notebook) interruptOnSignal(ctx context.Context, code string) error {
	return n.runBeside(ctx, code, func(ctx context.Context, interrupt func()) {
		n.stdout.await(ctx, "go\n")
		interrupt()
	})
}

// interruptWhenBlocked runs a cell that prints "go", and interrupts it once it blocks.
func (n *notebook) interruptWhenBlocked(ctx context.Context, code string) error {
	return n.runBeside(ctx, code, func(ctx context.Context, interrupt func()) {
		n.awaitBlocked(ctx)
		interrupt()
	})
}

// answerWhenBlocked runs a cell that prints "go", and gives it an empty line of input
// once it blocks.
func (n *notebook) answerWhenBlocked(ctx context.Context, code string) error {
	return n.runBeside(ctx, code, func(ctx context.Context, _ func()) {
		n.awaitBlocked(ctx)
		n.input <- ""
	})
}

// awaitBlocked waits until a goroutine has printed "go", and both it and those that it
// started have blocked. It polls, because a goroutine cannot say that it has blocked.
func (n *notebook) awaitBlocked(ctx context.Context) {
	id := strconv.FormatInt(n.stdout.await(ctx, "go\n"), 10)
	for ctx.Err() == nil && !isBlocked(id) {
		time.Sleep(time.Millisecond)
	}
}

var blockedHeader = regexp.MustCompile(`^goroutine \d+ \[(select|chan |sync\.|sleep|IO wait|syscall)`)

func isBlocked(id string) (found bool) {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // A strings.Builder never fails.
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		itself := strings.HasPrefix(stack, "goroutine "+id+" ")
		if (itself || strings.Contains(stack, " in goroutine "+id+"\n")) && !blockedHeader.MatchString(stack) {
			return false
		}
		found = found || itself
	}
	return found
}
