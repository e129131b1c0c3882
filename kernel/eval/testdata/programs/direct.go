// Machine code calls compiled Go, and is called by it, in the registers of Go's own convention.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"io/fs"
	"maps"
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"time"
)

const rounds = 50 // enough for a function to become hot

func try(name string, f func()) {
	defer func() { fmt.Println(name, recover()) }()
	f()
}

func signatures() {
	var text string
	for i := range rounds {
		day := time.Date(2000+i, time.March, i, 1, 2, 3, 4, time.UTC) // eight words
		y, m, d := day.AddDate(0, i, 0).Date()
		r := image.Rect(0, 0, i, 9).Union(image.Rect(-i, 3, 5, 20)).Intersect(image.Rect(-7, 1, 30, 15))
		luma, cb, cr := color.RGBToYCbCr(uint8(i*37), 200, uint8(-i))
		red, _, _, alpha := color.NRGBA{uint8(i), 2, 3, 250}.RGBA()
		source := rand.NewChaCha8([32]byte{uint8(i)}) // An array goes on the stack.
		before, after, found := strings.Cut("key="+strconv.Itoa(i), "=")
		_, err := strconv.ParseInt("x"+after, 10, 8)
		fraction, exponent := math.Frexp(float64(i))
		modulus, angle := cmplx.Polar(cmplx.Conj(complex(3, float64(i))))
		text = fmt.Sprint(y, m, d, r, luma, cb, cr, red, alpha, source.Uint64(), before, after, found, err, fraction, exponent,
			modulus, angle, math.Nextafter32(float32(i), 0), math.Float32bits(float32(i)), big.NewInt(int64(-i)).Sign(), math.Signbit(float64(25-i)))
		if i%16 == 1 {
			fmt.Println(text)
		}
	}
}

type (
	Site   [2]int
	Counts map[string]int
	Tree   map[int]Tree
)

func count[K comparable, V comparable](key func(int) K, value func(int) V) {
	m, hits := map[K]V{}, 0
	var none map[K]V
	for i := range 400 {
		m[key(i%150)] = value(i)
		if v, ok := m[key(i*7%200)]; ok && v == m[key(i%3)] || v != none[key(i)] {
			hits++
		}
		delete(m, key(i*3%170))
		delete(none, key(i))
	}
	fmt.Println(len(m), hits, m[key(149)], m[key(1)])
	try("nil map", func() {
		for i := range 3 {
			none[key(i)] = value(i)
		}
	})
}

func countAll[K comparable](key func(int) K) {
	count(key, func(i int) int { return -i % 5 })
	count(key, func(i int) float64 { return float64(i%4) / 2 })
	count(key, func(i int) bool { return i%3 == 0 })
	count(key, func(int) struct{} { return struct{}{} })
}

func typedMaps() {
	countAll(func(i int) int { return -i })
	countAll(func(i int) uint64 { return uint64(-i) })
	countAll(func(i int) rune { return rune(50 - i) })
	countAll(strconv.Itoa)
	countAll(func(i int) Site { return Site{i % 7, -i / 7} })
	countAll(func(i int) [3]int { return [3]int{i % 2, i % 3, i} })
	words, tree := Counts{}, Tree{}
	for i, node := 0, tree; i < 6; i, node = i+1, node[i] {
		words[strings.Repeat("a", i%3)]++
		node[i], node[-1] = Tree{}, nil
	}
	fmt.Println(words, tree, slices.Sorted(maps.Keys(words)))
}

// call reaches f through reflect, which places the arguments as compiled code does.
func call(f any, args ...any) {
	var in, out []reflect.Value
	for _, x := range args {
		in = append(in, reflect.ValueOf(x))
	}
	first := ""
	for i := range rounds {
		if out = reflect.ValueOf(f).Call(in); i == 0 && len(out) > 0 {
			first = fmt.Sprint(out[0].Interface())
		}
	}
	for _, v := range out {
		fmt.Println(first, v.Interface())
	}
}

func entries() {
	n, xs := 7, []float64{1, 2, 3}
	call(func() int8 { return int8(-n) })
	call(func(x float64) float32 { return float32(x) / 3 }, 2.0)
	call(func(i int, x float64) bool { return float64(i) < x }, 1, 2.5)
	call(func(x float64, u uint64, y float64) uint16 { return uint16(u) + uint16(x-y) }, 9.0, uint64(1<<63+65535), 2.0)
	call(func(p *int, s []float64, i int) float64 { return s[i] * float64(*p+cap(s)) }, &n, xs[:2], 1)
	call(func(a, b, c []float64) int { return len(a) + 10*len(b) + 100*cap(c) + int(1000*c[0]) }, xs, xs[1:], xs[2:])
	call(func(x float64, s []string, p *int) { *p += len(s[0]) + int(x) }, 1.0, []string{"ab"}, &n)
	call(func(is ...int) int { return len(is) + n }, 1, 2, 3)
	call(func(d time.Duration) (r time.Duration) { defer func() { r, _ = 2*d, recover() }(); panic(1) }, time.Second)

	list := make([]int, 300)
	for i := range list {
		list[i] = i * 77 % 301
	}
	try("panic in a comparison", func() { sort.Slice(list, func(i, j int) bool { n++; return list[i] < list[j+n/1000*1000] }) })
	sort.Slice(list, func(i, j int) bool { return list[i] > list[j] })
	fmt.Println(list[:5], sort.Search(300, func(i int) bool { return list[i] < 100 }), strings.Map(func(r rune) rune { return r + 1 }, strings.Repeat("HAL", 10)))
}

type Shape interface {
	Size(scale float64, unit string) (float64, string)
}

type (
	Empty   struct{}
	Byte    uint8
	Pair    struct{ a, b float32 }
	Pointer struct{ p *int }
	Func    func() float64
	Map     map[int]float64
	Slice   []float64
	Large   [100]float64
	Node    struct {
		next *Node
		x    float64
	}
	Outer struct {
		n int
		Pair
	}
	Inner struct{ Shape }
)

func (Empty) Size(s float64, u string) (float64, string)     { return s, u }
func (b Byte) Size(s float64, u string) (float64, string)    { return s * float64(b), u[1:] }
func (p Pair) Size(s float64, u string) (float64, string)    { p.a++; return s * float64(p.a*p.b), u }
func (p Pointer) Size(s float64, u string) (float64, string) { *p.p++; return s * float64(*p.p), u }
func (f Func) Size(s float64, u string) (float64, string)    { return s * f(), u }
func (m Map) Size(s float64, u string) (float64, string)     { return s * m[1], u }
func (x Slice) Size(s float64, u string) (float64, string)   { return s * float64(len(x)), u }
func (x Large) Size(s float64, u string) (float64, string)   { x[99]++; return s * x[99], u }

func (n *Node) Size(s float64, u string) (float64, string) {
	if n == nil {
		return -1, "nil"
	}
	n.x++
	rest, _ := n.next.Size(s, u)
	return n.x + rest, u
}

func sizes(shapes ...Shape) {
	sum, letters := 0.0, 0
	for i := range rounds {
		for _, s := range shapes {
			size, unit := s.Size(float64(i), "metres")
			sum, letters = sum+size, letters+len(unit)
		}
	}
	fmt.Println(sum, letters)
}

type Failure struct{ code int }

func (f Failure) Error() string { return "failure " + strconv.Itoa(f.code) }

type Name string

func (n *Name) String() string { return string(*n) }

func routes() {
	n, b, name := 0, Byte(9), Name("name")
	shapes := []Shape{
		Empty{}, &Empty{}, b, &b, Pair{2, 3}, &Pair{4, 5}, Pointer{&n}, &Pointer{&n}, Func(func() float64 { return 2 }), Map{1: 5}, Map(nil),
		&Map{1: 6}, Slice{1, 2}, Large{99: 4}, &Large{99: 5}, &Node{next: &Node{}}, (*Node)(nil), Outer{1, Pair{6, 7}}, Inner{b},
	}
	sizes(shapes...)
	for _, s := range shapes {
		sizes(s)
	}
	for _, bad := range []Shape{nil, (*Pair)(nil), Inner{}} {
		func() {
			defer func() { _, isError := recover().(error); fmt.Println(isError) }()
			sizes(b, bad)
		}()
	}

	var buffer bytes.Buffer
	var builder strings.Builder
	letters := 0
	for range rounds {
		for _, s := range []fmt.Stringer{time.Second, time.May, image.Pt(1, 2), &image.Point{3, 4}, big.NewInt(5), &name, fs.ModeDir, (*big.Int)(nil)} {
			letters += len(s.String())
		}
		for _, s := range []interface{ String() string }{time.Hour, &name, &buffer} {
			letters += len(s.String())
		}
		for _, err := range []error{io.EOF, Failure{3}, &Failure{44}, errors.Join(Failure{5}), url.EscapeError("x"), fmt.Errorf("%w", Failure{6})} {
			letters += len(err.Error())
		}
		for _, s := range []interface{ Len() int }{sort.IntSlice{1, 2}, &builder, sort.Reverse(sort.StringSlice{"a"})} {
			letters += s.Len()
		}
		for _, s := range []interface{ Encode() string }{url.Values{"a": {"b"}}, &url.Values{}, url.Values(nil)} {
			letters += len(s.Encode())
		}
		for _, c := range []color.Color{color.Gray{7}, color.RGBA64{1, 2, 3, 4}, color.Black, image.NewUniform(color.White)} {
			r, g, b, a := c.RGBA()
			letters += int(r + g + b + a)
		}
		for _, w := range []io.StringWriter{&buffer, &builder} {
			k, _ := w.WriteString("ab")
			letters += k
		}
		for _, l := range []sync.Locker{new(sync.Mutex), new(sync.RWMutex).RLocker()} {
			l.Lock()
			l.Unlock()
		}
	}
	fmt.Println(letters)
}

func main() {
	signatures()
	typedMaps()
	entries()
	routes()
}
