package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

type (
	Celsius float64
	Name    string
	Bytes   []byte
	Flag    bool
	Octet   uint8
	Fn      func()
	Code    int
	inner   struct {
		T Celsius
		u Celsius
	}
	Outer struct {
		inner
		*Node
		D   time.Duration
		d   time.Duration
		Any any
		Err error
		M   map[Name]Celsius
		a   [2]Octet
		F   Fn
		S   []Name
	}
	Node        struct{ Next *Node }
	Gen[T any]  struct{ V T }
	Syntax      struct{}
	Bomb        struct{ n *int }
	Key         struct{ a, b int }
	Formatted   int
	WithPointer struct{ n int }
)

func (c Celsius) String() string      { return fmt.Sprintf("%.1f°", float64(c)) }
func (c Code) Error() string          { return fmt.Sprint("code ", int(c)) }
func (Syntax) GoString() string       { return "syntax!" }
func (b Bomb) String() string         { return fmt.Sprint(*b.n) }
func (w *WithPointer) String() string { return fmt.Sprint("ptr", w.n) }
func (f Formatted) Format(s fmt.State, verb rune) {
	w, _ := s.Width()
	fmt.Fprintf(s, "<%c %d %t>", verb, w, s.Flag('+'))
}

func main() {
	values := []any{
		Celsius(1.25), Name("ab"), Bytes("hi"), Bytes(nil), Flag(true), Octet(200), Fn(nil), Code(3), [2]Octet{1, 2},
		Outer{inner: inner{1, 2}, D: time.Second, d: time.Second, Any: Celsius(3), Err: Code(4), M: map[Name]Celsius{"b": 1, "a": 2}},
		&inner{1, 2}, (*inner)(nil), Gen[Name]{"g"}, Gen[[]int]{}, Syntax{}, []Syntax{{}}, Bomb{}, (*WithPointer)(nil), WithPointer{1}, &WithPointer{2},
		map[Key]Flag{{2, 1}: true, {1, 2}: false}, []any{Name("x"), nil, 1, []any{Celsius(1)}}, map[string]any{"k": Code(1)}, map[int]string{2: "b", 1: "a"},
		Formatted(1), []Formatted{1}, struct{ a, B int }{1, 2}, struct{ io.Reader }{}, []error{Code(1), nil, io.EOF}[:2], map[Celsius]int(nil), [][]Octet{{1}},
	}
	for _, format := range strings.Fields("%v %+v %#v %T %s %d %q %x %X %6.2f %-8v| %08v %t %c %12T") {
		for _, v := range values {
			fmt.Printf(format+"\n", v)
		}
	}
	fmt.Print(Name("a"), Name("b"), Octet(1), Octet(2), "c", Celsius(1), nil, 1, "\n")
	fmt.Printf("%[2]T %[1]v %[1]T %%%*d|\n", Name("a"), Flag(true))
	fmt.Printf("%*d|%.*f\n", Octet(5), Octet(1), Octet(1), Celsius(1))
	fmt.Printf("%v\n", Name("a"), Name("extra"), 1, nil)
	fmt.Printf("%v %v\n", Name("missing"))
	fmt.Printf("%p %w\n", Name("a"), Octet(1))
	err := fmt.Errorf("%w and %w", Code(1), io.EOF)
	fmt.Fprintln(os.Stdout, err, errors.Is(err, Code(1)), errors.Is(err, Code(2)), errors.Unwrap(fmt.Errorf("%w", Code(5))) == Code(5))
	fmt.Println(errors.Join(Code(1), err), string(fmt.Appendf(nil, "%v", Celsius(2))))
}
