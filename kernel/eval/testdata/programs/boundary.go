package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
)

type (
	Spin   int8
	Header struct {
		Size  uint16
		Spins [2]Spin
	}
	Padded struct {
		a uint8
		_ uint16
	}
	List []int

	Sink    struct{ io.Writer }
	Source  struct{ io.Reader }
	Expired struct{}
)

func (Sink) WriteString(string) (int, error)    { return -1, nil }
func (Sink) ReadFrom(io.Reader) (int64, error)  { return -2, nil }
func (Source) WriteTo(io.Writer) (int64, error) { return -3, nil }
func (Expired) Error() string                   { return "expired" }
func (Expired) Timeout() bool                   { return true }

func try(f func()) {
	defer func() { fmt.Println(recover()) }()
	f()
}

func main() {
	var buf bytes.Buffer
	fmt.Println(binary.Write(&buf, binary.BigEndian, []Header{{1, [2]Spin{1, -1}}}), buf.Bytes(), binary.Size(Padded{}))
	var h Header
	fmt.Println(binary.Read(&buf, binary.BigEndian, &h), h)
	fmt.Println(binary.Append(nil, binary.LittleEndian, Padded{a: 1}))
	fmt.Println(binary.Write(&buf, binary.BigEndian, List{1}), binary.Read(&buf, binary.BigEndian, h))

	fmt.Println(io.WriteString(Sink{}, "a"))
	fmt.Println(io.Copy(Sink{}, io.LimitReader(nil, 0)))
	fmt.Println(io.Copy(Sink{}, Source{}))
	fmt.Println(io.Copy(os.Stdout, strings.NewReader("copied ")))
	fmt.Println(os.IsTimeout(Expired{}), os.IsTimeout(&os.PathError{Err: Expired{}}), os.IsTimeout(io.EOF), os.IsTimeout(nil))

	var v atomic.Value
	v.Store(Spin(1))
	try(func() { v.Store(Header{}) })
	try(func() { v.Swap(Header{}) })
	try(func() { v.CompareAndSwap(Header{}, Header{}) })
	try(func() { map[[1]any]int{}[[1]any{List{}}] = 1 })
}
