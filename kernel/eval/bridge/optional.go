package bridge

import (
	"io"
	"os"

	"metrolab/kernel/eval/dyn"
)

// addOptionalMethods replaces the functions that promise to use a method which
// their parameter's interface does not have, and so neither has its adapter.
func addOptionalMethods(t Table) {
	t["os.IsTimeout"] = isTimeout
	t["io.WriteString"] = func(w io.Writer, s string) (int, error) {
		if writer, ok := dyn.As[io.StringWriter](w); ok {
			return writer.WriteString(s)
		}
		return io.WriteString(w, s)
	}
	t["io.Copy"] = func(dst io.Writer, src io.Reader) (int64, error) { return copyBuffer(dst, src, nil) }
	t["io.CopyBuffer"] = copyBuffer
}

func copyBuffer(dst io.Writer, src io.Reader, buffer []byte) (int64, error) {
	if buffer == nil || len(buffer) > 0 { // An empty one panics below.
		if to, ok := dyn.As[io.WriterTo](src); ok {
			return to.WriteTo(dst)
		}
		if from, ok := dyn.As[io.ReaderFrom](dst); ok {
			return from.ReadFrom(src)
		}
	}
	return io.CopyBuffer(dst, src, buffer)
}

//nolint:errorlint // os.IsTimeout unwraps only these, and only once.
func isTimeout(err error) bool {
	switch e := err.(type) {
	case *os.PathError:
		err = e.Err
	case *os.LinkError:
		err = e.Err
	case *os.SyscallError:
		err = e.Err
	}
	timeout, ok := dyn.MethodOf[func() bool](err, "Timeout")
	return ok && timeout()
}
