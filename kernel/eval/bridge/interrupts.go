package bridge

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"time"

	"metrolab/kernel/eval/machine"
)

// This file makes an interrupt end the compiled calls that can wait for ever,
// since the next cell would wait with them.

// callerContext ends when the calling goroutine's run is stopped.
func callerContext() context.Context {
	if t := machine.Current(); t != nil {
		return t.Context()
	}
	return context.Background()
}

// waitsOnly holds prefixes of the names of functions that wait for a file or a server, and
// put what they get in values of their own.
var waitsOnly = []string{
	"os.Open", "os.ReadFile", "net/http.Get", "net/http.Head", "net/http.Post", "net/http.Client.", "net/http.ListenAndServe", "net/http.Server.",
}

// harmless reports whether a function can change nothing that a cell could see.
func harmless(name string, f reflect.Type) bool {
	if name != "os.OpenFile" && hasAnyPrefix(name, waitsOnly) {
		return true
	}
	for in := range f.Ins() {
		if in.Kind() > reflect.Complex128 && in.Kind() != reflect.String {
			return false
		}
	}
	return !strings.HasPrefix(name, "os.") // os.RemoveAll needs only a string.
}

// waitOrUnblock runs a wait, and calls unblock if the caller is interrupted
// meanwhile. It reports whether it did.
func waitOrUnblock(wait, unblock func()) (unblocked bool) {
	finished := make(chan struct{})
	stop := context.AfterFunc(callerContext(), func() { defer close(finished); unblock() })
	wait()
	if stop() {
		return false
	}
	<-finished
	return true
}

// transfer is one read or write, which does not begin once the caller is interrupted.
func transfer(move func([]byte) (int, error), p []byte, unblock, restore func()) (n int, err error) {
	if t := machine.Current(); t != nil {
		t.Poll()
	}
	if waitOrUnblock(func() { n, err = move(p) }, unblock) && restore != nil {
		restore()
	}
	return n, err
}

type (
	fileReader struct{ *os.File }
	pipeReader struct{ *io.PipeReader }
	pipeWriter struct{ *io.PipeWriter }
	httpBody   struct{ io.ReadCloser }
)

func (f fileReader) WrappedValue() any { return f.File }
func (r pipeReader) WrappedValue() any { return r.PipeReader }
func (w pipeWriter) WrappedValue() any { return w.PipeWriter }
func (b httpBody) WrappedValue() any   { return b.ReadCloser }

// A file on disk has no deadline and needs none.
func (f fileReader) Read(p []byte) (int, error) {
	return transfer(f.File.Read, p, func() { _ = f.SetReadDeadline(time.Now()) }, func() { _ = f.SetReadDeadline(time.Time{}) })
}

func (f fileReader) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, struct{ io.Reader }{f}) }

func (r pipeReader) Read(p []byte) (int, error) {
	return transfer(r.PipeReader.Read, p, func() { _ = r.CloseWithError(machine.ErrInterrupted) }, nil)
}

func (w pipeWriter) Write(p []byte) (int, error) {
	return transfer(w.PipeWriter.Write, p, func() { _ = w.CloseWithError(machine.ErrInterrupted) }, nil)
}

func (b httpBody) Read(p []byte) (int, error) {
	return transfer(b.ReadCloser.Read, p, func() { _ = b.Close() }, nil)
}

// isHTTPBody reports whether t is one of the types that package http has for a body
// which comes over a connection.
func isHTTPBody(t reflect.Type) bool {
	if t == reflect.TypeOf(http.NoBody) || !t.Implements(reflect.TypeFor[io.ReadCloser]()) {
		return false
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return strings.HasPrefix(t.PkgPath(), "net/http")
}

func readHTTPBody(body io.ReadCloser, p []byte) (int, error) { return httpBody{body}.Read(p) }

// streamParameters lists the parameters of type io.Reader or io.Writer.
func streamParameters(f reflect.Type) (places []int) {
	for i := range f.NumIn() {
		if f.In(i) == reflect.TypeFor[io.Reader]() || f.In(i) == reflect.TypeFor[io.Writer]() {
			places = append(places, i)
		}
	}
	return places
}

// interruptibleStream wraps an argument that is a file to read, a pipe or a download.
// Whatever is built on it, such as a bufio.Scanner, is then interruptible too.
func interruptibleStream(v reflect.Value, parameter reflect.Type) reflect.Value {
	switch x := v.Interface().(type) {
	case *os.File:
		if parameter == reflect.TypeFor[io.Reader]() {
			return reflect.ValueOf(fileReader{x})
		}
	case *io.PipeReader:
		return reflect.ValueOf(pipeReader{x})
	case *io.PipeWriter:
		return reflect.ValueOf(pipeWriter{x})
	case io.ReadCloser:
		if parameter == reflect.TypeFor[io.Reader]() && isHTTPBody(reflect.TypeOf(x)) {
			return reflect.ValueOf(httpBody{x})
		}
	}
	return v
}

// addCommands makes an interrupt kill the program that a cell waits for.
func addCommands(t Table) {
	t["os/exec.Cmd.Wait"] = waitForCommand
	t["os/exec.Cmd.Run"] = runCommand
	t["os/exec.Cmd.Output"] = func(c *exec.Cmd) ([]byte, error) {
		var stderr bytes.Buffer
		if c.Stdout == nil && c.Stderr == nil {
			c.Stderr = &stderr
		}
		out, err := captureCommand(c, false)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			exit.Stderr = stderr.Bytes()
		}
		return out, err
	}
	t["os/exec.Cmd.CombinedOutput"] = func(c *exec.Cmd) ([]byte, error) { return captureCommand(c, true) }
}

func waitForCommand(c *exec.Cmd) (err error) {
	if c.Process == nil {
		return c.Wait()
	}
	waitOrUnblock(func() { err = c.Wait() }, func() { killTree(c.Process) })
	return err
}

// killTree kills a program and those that it started. The children of a shell hold
// its output open, so Wait would wait for them too.
func killTree(p *os.Process) {
	children := childrenOf(p.Pid) // Once it is dead, they have another parent.
	if p.Kill() != nil {
		return // It has ended, and its number may be another's.
	}
	for _, pid := range children {
		if child, err := os.FindProcess(pid); err == nil {
			killTree(child)
		}
	}
}

// childrenOf lists the children of a process on Linux, and none elsewhere.
func childrenOf(parent int) (children []int) {
	paths, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range paths {
		status, _ := os.ReadFile(path) // empty if the process has ended since
		if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path))); err == nil &&
			strings.Contains(string(status), "\nPPid:\t"+strconv.Itoa(parent)+"\n") {
			children = append(children, pid)
		}
	}
	return children
}

func runCommand(c *exec.Cmd) error {
	if err := c.Start(); err != nil {
		return err
	}
	return waitForCommand(c)
}

func captureCommand(c *exec.Cmd, withStderr bool) ([]byte, error) {
	switch {
	case c.Stdout != nil:
		return c.Output() // which refuses, in its own words
	case withStderr && c.Stderr != nil:
		return c.CombinedOutput()
	}
	var out bytes.Buffer
	if c.Stdout = &out; withStderr {
		c.Stderr = &out
	}
	err := runCommand(c)
	return out.Bytes(), err
}
