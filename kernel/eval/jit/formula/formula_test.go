package formula_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/exec"
	"metrolab/kernel/eval/jit/formula"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/opt"
)

// borders holds the numbers at which package math or an inline form changes its method, with their neighbours and their negatives.
var borders = func() (all []float64) {
	centres := []float64{
		0, math.Inf(1), math.MaxFloat64, 700, 708.3964185322641, 709.436139303104, 709.782712893384, 745.1332191019411, 750,
		math.Sqrt2 - 1, 1 - math.Sqrt2/2, 1 + 0x1p-40, 1 - 0x1p-40, 1 + 0x1p-20, 1 - 0x1p-20, 1<<52 - 0.5, 1<<51 + 0.5,
	}
	for e := -1074; e <= 1023; e++ {
		centres = append(centres, math.Ldexp(1, e), math.Ldexp(math.Sqrt2, e))
		if -60 < e && e < 60 { // for Log1p
			centres = append(centres, math.Ldexp(1, e)-1, math.Ldexp(math.Sqrt2, e)-1, math.Ldexp(1+0x1p-20, e)-1, math.Ldexp(1-0x1p-21, e)-1)
		}
	}
	for k := range 2200 {
		x := float64(k)
		centres = append(centres, x/2, x*math.Ln2/2, x*math.Pi/4, (math.Floor(1<<31/math.Pi)+100-x)*math.Pi/4)
	}
	for _, centre := range centres {
		for ulps := int64(-3); ulps <= 3; ulps++ {
			x := math.Float64frombits(math.Float64bits(centre) + uint64(ulps))
			all = append(all, x, -x)
		}
	}
	return append(all, math.NaN())
}()

var special = []float64{0, math.Copysign(0, -1), 1, -1, 0x1p-1074, -0x1p-1074, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}

// arguments holds the borders, and then random numbers of every size.
var arguments = sync.OnceValue(func() []float64 {
	count := 2_000_000
	if testing.Short() {
		count /= 10
	}
	all, r := slices.Clone(borders), rand.New(rand.NewPCG(3, 4))
	for len(all) < len(borders)+count || len(all)%lir.Lanes != 0 {
		all = append(all, [...]float64{
			math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64() >> 12), 1520*r.Float64() - 760, 1 + math.Ldexp(r.NormFloat64(), -r.IntN(53)),
			r.NormFloat64(), math.Ldexp(r.NormFloat64(), r.IntN(16)-8), math.Ldexp(r.NormFloat64(), r.IntN(128)-64),
		}[r.IntN(7)])
	}
	return all
})

// same compares bits, except that any NaN may stand for another.
func same(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

func start() *lir.Builder {
	f := new(lir.Func)
	return f.At(f.NewBlock())
}

func finish(t *testing.T, b *lir.Builder, results ...*lir.Value) *exec.Code {
	b.End(lir.Return, results...)
	opt.Tidy(b.Func)
	code, err := jit.Compile(b.Func, jit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// A use is a function of floats, whose last arguments may be constants.
type use struct {
	name      string
	function  any
	constants []float64
}

func (u use) arity() int { return reflect.TypeOf(u.function).NumIn() - len(u.constants) }

func (u use) want(x [3]float64) float64 {
	copy(x[u.arity():], u.constants)
	switch f := u.function.(type) {
	case func(float64) float64:
		return f(x[0])
	case func(x, y float64) float64:
		return f(x[0], x[1])
	}
	return u.function.(func(x, y, z float64) float64)(x[0], x[1], x[2])
}

// operands loads the arguments from the scalars.
func (u use) operands(b *lir.Builder, t lir.Type) (args []*lir.Value) {
	for i := range int64(u.arity()) {
		args = append(args, b.Load(t, lir.Addr{Base: b.Arg(lir.ArgScalars), Offset: 8 * lir.Lanes * i}, lir.Full, lir.Volatile))
	}
	for _, c := range u.constants {
		args = append(args, b.Float(t, c))
	}
	return args
}

func (u use) emit(b *lir.Builder) *lir.Value {
	return formula.Emit(b, "math."+u.name, reflect.ValueOf(u.function), u.operands(b, lir.F64))[0]
}

// inline returns nil if the function has no inline form, or one that is not trusted.
func (u use) inline(b *lir.Builder, t lir.Type) (*lir.Value, []lir.Test) {
	if v := u.emit(b); v.Op == lir.Math && v.Formula.Inline != nil {
		return v.Formula.Inline(b, u.operands(b, t))
	}
	return nil, nil
}

// points yields the arguments, a multiple of Lanes times. A function of several first has all triples of special numbers.
func (u use) points(yield func([3]float64) bool) {
	all, n := arguments(), len(special)
	if u.constants != nil { // There are many such uses.
		all = all[:len(all)/lir.Lanes/8*lir.Lanes]
	}
	for i := 0; u.arity() > 1 && i < n*n*n; i++ {
		if !yield([3]float64{special[i%n], special[i/n%n], special[i/n/n]}) {
			return
		}
	}
	for i, x := range all {
		if !yield([3]float64{x, all[(i+1)%len(all)], all[len(all)-1-i]}) {
			return
		}
	}
}

var elementary = []use{
	{"Exp", math.Exp, nil}, {"Log", math.Log, nil}, {"Log1p", math.Log1p, nil}, {"Sin", math.Sin, nil}, {"Cos", math.Cos, nil},
	{"Min", math.Min, nil}, {"Max", math.Max, nil},
}

func powers(exponents ...float64) (all []use) {
	for _, n := range exponents {
		all = append(all, use{"Pow", math.Pow, []float64{n}})
	}
	return all
}

var integerPowers = powers(1, 2, 3, 4, 5, 6, 7, 12, 31, 63, 64, -1, -2, -3, -6, -12, -63, -64)

func TestFunctionsOfFloats(t *testing.T) {
	exact := []use{
		{"Abs", math.Abs, nil}, {"Sqrt", math.Sqrt, nil}, {"Copysign", math.Copysign, nil}, {"FMA", math.FMA, nil},
		{"Floor", math.Floor, nil}, {"Ceil", math.Ceil, nil}, {"Trunc", math.Trunc, nil}, {"Round", math.Round, nil}, {"RoundToEven", math.RoundToEven, nil},
	}
	for _, u := range slices.Concat(exact, elementary, integerPowers, powers(0, 0.5, -0.5, 2.5, 65, math.Inf(1), math.NaN())) {
		t.Run(fmt.Sprint(u.name, u.constants), func(t *testing.T) {
			b := start()
			code := finish(t, b, u.emit(b))
			var words [3][lir.Lanes]float64
			for x := range u.points {
				words[0][0], words[1][0], words[2][0] = x[0], x[1], x[2]
				if code.Run(nil, unsafe.Pointer(&words), nil); !same(words[0][0], u.want(x)) {
					t.Fatalf("at %x: got %x, want %x", x[:u.arity()], words[0][0], u.want(x))
				}
			}
		})
	}
}

// TestLanes checks an inline form in each lane in which its tests hold.
func TestLanes(t *testing.T) {
	if !jit.Host.Vectors {
		t.Skip("the back end has no vectors")
	}
	for _, u := range slices.Concat(elementary, integerPowers) {
		t.Run(fmt.Sprint(u.name, u.constants), func(t *testing.T) {
			b := start()
			y, tests := u.inline(b, lir.Floats)
			if y == nil {
				t.Fatal("it has no inline form")
			}
			valid := b.Const(lir.Ints, -1)
			for _, test := range tests {
				valid = b.Op(lir.And, valid, b.Set(test))
			}
			for i, x := range []*lir.Value{y, valid} {
				b.Store(lir.Addr{Base: b.Arg(lir.ArgScalars), Offset: int64(8 * lir.Lanes * i)}, x, lir.Full, lir.Volatile)
			}
			code := finish(t, b)
			var words [3][lir.Lanes]float64
			var batch [][3]float64
			covered, all := 0, 0
			for x := range u.points {
				words[0][len(batch)], words[1][len(batch)] = x[0], x[1]
				if batch = append(batch, x); len(batch) < lir.Lanes {
					continue
				}
				code.Run(nil, unsafe.Pointer(&words), nil)
				for lane, x := range batch {
					if all++; words[1][lane] == 0 {
						continue
					} else if covered++; !same(words[0][lane], u.want(x)) {
						t.Fatalf("at %x: got %x, want %x", x[:u.arity()], words[0][lane], u.want(x))
					}
				}
				batch = batch[:0]
			}
			if covered < all/10 {
				t.Errorf("it covers only %d of %d arguments", covered, all)
			}
		})
	}
}

// TestInlineFormsAreTrusted fails if package math has changed its arithmetic. Results would stay right, but loops would be slower.
func TestInlineFormsAreTrusted(t *testing.T) {
	uses := slices.Concat(integerPowers, elementary[len(elementary)-2:])
	if runtime.GOARCH == "amd64" && jit.Host.Fuses {
		uses = slices.Concat(integerPowers, elementary)
	}
	for _, u := range uses {
		if y, _ := u.inline(start(), lir.F64); y == nil {
			t.Errorf("%s%v is called", u.name, u.constants)
		}
	}
}

// TestOtherFunctions has those that take or give something else than float64.
func TestOtherFunctions(t *testing.T) {
	for name, function := range map[string]any{
		"math.Signbit": math.Signbit, "math.NaN": math.NaN, "math.IsNaN": math.IsNaN, "math.Inf": math.Inf, "math.IsInf": math.IsInf,
		"math.Float64bits": math.Float64bits, "math.Float32bits": math.Float32bits,
		"math.Float64frombits": math.Float64frombits, "math.Float32frombits": math.Float32frombits,
		"math/bits.OnesCount": bits.OnesCount, "math/bits.OnesCount64": bits.OnesCount64, "math/bits.OnesCount32": bits.OnesCount32,
		"math/bits.OnesCount16": bits.OnesCount16, "math/bits.OnesCount8": bits.OnesCount8, "math/bits.Mul64": bits.Mul64,
		"math/bits.RotateLeft64": bits.RotateLeft64, "math/bits.RotateLeft32": bits.RotateLeft32,
	} {
		t.Run(name, func(t *testing.T) {
			b, f, r := start(), reflect.ValueOf(function), rand.New(rand.NewPCG(5, 6))
			var params []*lir.Value
			var args []reflect.Value
			for in := range f.Type().Ins() {
				word := map[reflect.Kind]lir.Type{reflect.Float32: lir.F32, reflect.Float64: lir.F64}[in.Kind()]
				params = append(params, b.Emit(lir.Value{Op: lir.Param, Type: max(word, lir.Int), Int: int64(len(params))}))
				args = append(args, reflect.New(in).Elem())
			}
			code := finish(t, b, formula.Emit(b, name, f, params)...)
			for range 20_000 {
				var words, given [2]uint64
				for i, arg := range args {
					x := [...]uint64{r.Uint64(), uint64(r.IntN(7) - 3), uint64(r.IntN(261) - 130), math.Float64bits(special[r.IntN(len(special))])}[r.IntN(4)]
					copy(bytesOf(arg), unsafe.Slice((*byte)(unsafe.Pointer(&x)), 8))
					given[i] = wordOf(arg)
				}
				words = given
				code.Run(nil, unsafe.Pointer(&words), nil)
				for i, want := range f.Call(args) {
					if want.Kind() == reflect.Float32 { // The rest of its word is not written.
						words[i] &= math.MaxUint32
					}
					if words[i] != wordOf(want) {
						t.Fatalf("at %#x: got %#x, want %#x", given[:len(args)], words[i], wordOf(want))
					}
				}
			}
		})
	}
}

func bytesOf(variable reflect.Value) []byte {
	return unsafe.Slice((*byte)(variable.Addr().UnsafePointer()), variable.Type().Size())
}

// wordOf extends a value with zeros. Both processors are little-endian.
func wordOf(v reflect.Value) (word uint64) {
	variable := reflect.New(v.Type()).Elem()
	variable.Set(v)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&word)), 8), bytesOf(variable))
	return word
}
