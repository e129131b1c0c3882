package bridge

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"reflect"
	"sync"

	"metrolab/kernel/eval/machine"
)

// A Console is where the standard streams of cells lead. It must be safe for
// concurrent use.
type Console interface {
	Stdout() io.Writer
	Stderr() io.Writer
	// ReadLine asks the user for a line, and returns it without its end.
	ReadLine(ctx context.Context) (string, error)
}

// A stream takes the place of os.Stdin, os.Stdout or os.Stderr.
type stream struct {
	*os.File
	read  func([]byte) (int, error)
	write func([]byte) (int, error)
}

func (s *stream) WrappedValue() any { return s.File }

func (s *stream) Read(p []byte) (int, error)  { return s.read(p) }
func (s *stream) Write(p []byte) (int, error) { return s.write(p) }
func (s *stream) Close() error                { return nil }
func (s *stream) Sync() error                 { return nil }

func (s *stream) WriteString(text string) (int, error) { return s.write([]byte(text)) }
func (s *stream) ReadFrom(r io.Reader) (int64, error)  { return io.Copy(struct{ io.Writer }{s}, r) }
func (s *stream) WriteTo(w io.Writer) (int64, error)   { return io.Copy(w, struct{ io.Reader }{s}) }

type streams struct {
	stdin, stdout, stderr *stream

	mu     sync.Mutex
	unread bytes.Buffer // the rest of the user's last line
}

func (s *streams) open(b *Bridge) {
	invalid := func([]byte) (int, error) { return 0, os.ErrInvalid }
	to := func(w func() io.Writer) func([]byte) (int, error) {
		return func(p []byte) (int, error) {
			if t := machine.Current(); t != nil {
				t.Poll() // What was formatted while the run was stopping may be wrong.
			}
			return w().Write(p)
		}
	}
	s.stdout = &stream{os.Stdout, invalid, to(b.console.Stdout)}
	s.stderr = &stream{os.Stderr, invalid, to(b.console.Stderr)}
	s.stdin = &stream{os.Stdin, b.readInput, invalid}
}

func (b *Bridge) readInput(p []byte) (int, error) {
	s := &b.streams
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unread.Len() == 0 && len(p) > 0 {
		line, err := b.console.ReadLine(b.universe.Machine.Context())
		if err != nil {
			// Few programs check the error of fmt.Scan, and would go on with a zero.
			if t := machine.Current(); t != nil && !errors.Is(err, io.EOF) {
				t.Fatal(err)
			}
			return 0, err
		}
		s.unread.WriteString(line + "\n")
	}
	return s.unread.Read(p)
}

// of returns the stream that stands for x, or nil.
func (s *streams) of(x any) *stream {
	if file, ok := x.(*os.File); ok {
		for _, candidate := range []*stream{s.stdout, s.stderr, s.stdin} {
			if candidate.File == file {
				return candidate
			}
		}
	}
	return nil
}

// redirect sends the methods of the standard files to their streams.
func (s *streams) redirect(name string, call machine.Callable) machine.Callable {
	method, _ := reflect.TypeFor[*stream]().MethodByName(name)
	return func(t *machine.Thread, args []reflect.Value) []reflect.Value {
		if standard := s.of(args[0].Interface()); standard != nil {
			return machine.Invoke(method.Func, append([]reflect.Value{reflect.ValueOf(standard)}, args[1:]...))
		}
		return call(t, args)
	}
}

// Stdout returns the standard output of cells, which follows os.Stdout.
func (b *Bridge) Stdout() io.Writer { return b.file(os.Stdout) }

// Stderr returns the standard error of cells.
func (b *Bridge) Stderr() io.Writer { return b.streams.stderr }

// file returns the current value of os.Stdout or os.Stdin, which a cell may
// have pointed elsewhere.
func (b *Bridge) file(f *os.File) io.ReadWriter { return b.Export(f).(io.ReadWriter) }
