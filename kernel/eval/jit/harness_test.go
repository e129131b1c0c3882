package jit_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/exec"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/regalloc"
)

// A word holds the bits of a value of any type. A scalar is in the first lane, and the others are 0.
type word [lir.Lanes]int64

func lanesOf(t lir.Type) int {
	if t.IsVector() {
		return lir.Lanes
	}
	return 1
}

// elementOf returns the type of a lane.
func elementOf(t lir.Type) lir.Type {
	switch t {
	case lir.Ints, lir.Ptr:
		return lir.Int
	case lir.Floats:
		return lir.F64
	}
	return t
}

// hostTypes lists the types that the back end has.
func hostTypes() []lir.Type {
	if jit.Host.Vectors {
		return []lir.Type{lir.Int, lir.Ptr, lir.F32, lir.F64, lir.Ints, lir.Floats}
	}
	return []lir.Type{lir.Int, lir.Ptr, lir.F32, lir.F64}
}

func f32(bits int64) float32 { return math.Float32frombits(uint32(bits)) }
func f64(bits int64) float64 { return math.Float64frombits(uint64(bits)) }
func of32(x float32) int64   { return int64(math.Float32bits(x)) }
func of64(x float64) int64   { return int64(math.Float64bits(x)) }

// floatOf returns a lane of a floating-point type, exactly.
func floatOf(t lir.Type, bits int64) float64 {
	if t == lir.F32 {
		return float64(f32(bits))
	}
	return f64(bits)
}

// edges holds, for each type of lane, the values at which arithmetic or the encoding of a constant changes.
var edges = func() map[lir.Type][]int64 {
	ints := []int64{0, math.MinInt64, 0x5555555555555555, 0x00FF00FF00FF00FF, 0x0FF000000FF00000, 0x1234_0000_5678, 0x1234_5678_9ABC}
	for _, x := range []int64{
		1, 2, 3, 5, 7, 8, 9, 63, 64, 127, 128, 129, 255, 256, 4095, 4096, 4097, 1 << 15, 1<<16 - 1, 1 << 16, 1<<24 - 4096, 1 << 24, 1<<24 + 1,
		1<<31 - 1, 1 << 31, 1<<31 + 1, 1<<32 - 1, 1 << 32, 1<<53 + 1, 1<<62 + 1<<38 + 1, math.MaxInt64, 0x1234_5678_9ABC_DEF1,
	} {
		ints = append(ints, x, -x)
	}
	all := map[lir.Type][]int64{lir.Int: ints, lir.F32: {1<<31 - 1}, lir.F64: {1<<63 - 1}}
	for _, x := range []float64{
		0, 0x1p-1074, 0x1p-1022, 0x1p-149, 0x1p-126, 0.1, 0.0625, 0.125, math.Nextafter(0.5, 0), 0.5, 1, 1 + 0x1p-52, 1 + 0x1p-24, 1.03125, 1.5, 2.5, 31, 32,
		math.Pi, 1 << 31, 1<<52 - 0.5, 1 << 53, 1<<63 - 1024, 1 << 63, math.MaxFloat32, math.MaxFloat64, math.Inf(1), math.NaN(),
	} {
		all[lir.F32] = append(all[lir.F32], of32(float32(x)), of32(float32(x))^1<<31)
		all[lir.F64] = append(all[lir.F64], of64(x), of64(x)^-1<<63)
	}
	return all
}()

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func constant(bits int64) asm.Loc { return asm.Loc{Kind: asm.Imm, N: bits} }

func addressOf(slot asm.Loc) asm.Loc { return asm.Loc{Kind: asm.StackAt, N: slot.N} }

// funcValue returns the word of a func value.
func funcValue(f any) unsafe.Pointer {
	variable := reflect.New(reflect.TypeOf(f))
	variable.Elem().Set(reflect.ValueOf(f))
	return *(*unsafe.Pointer)(variable.UnsafePointer())
}

// A frameSize is a size of frame, with the numbers of words that it holds.
type frameSize struct {
	exec.Size
	scalars, pointers int
}

// frameSizes finds all that package exec has.
var frameSizes = func() (all []frameSize) {
	for s := (frameSize{}); ; s.scalars++ {
		var err error
		if s.Size, err = exec.SizeFor(s.scalars, s.pointers); err != nil {
			return all
		}
		fits := func(scalars, pointers int) bool {
			size, err := exec.SizeFor(scalars, pointers)
			return err == nil && size == s.Size
		}
		for fits(s.scalars+1, 0) {
			s.scalars++
		}
		for fits(0, s.pointers+1) {
			s.pointers++
		}
		all = append(all, s)
	}
}()

// A routine is written straight to the back end, so that a test chooses every location. Its scalars are an array of words.
type routine struct {
	asm.Assembler
	*rand.Rand
	size   frameSize
	frame  regalloc.Frame
	words  int
	labels asm.Label
	keep   []unsafe.Pointer
}

func newRoutine(size frameSize) *routine {
	return &routine{Assembler: jit.Host.New(jit.Host.Vectors), Rand: rand.New(rand.NewPCG(1, 2)), size: size, frame: size.Frame()}
}

func largestFrame() frameSize { return frameSizes[len(frameSizes)-1] }

func (r *routine) newLabel() asm.Label { r.labels++; return r.labels }

func (r *routine) newWord() int { r.words++; return r.words - 1 }

// instruction returns v with arguments of the given types.
func instruction(v lir.Value, args ...lir.Type) *lir.Value {
	for _, t := range args {
		v.Args = append(v.Args, &lir.Value{Type: t})
	}
	return &v
}

func (r *routine) scalars() asm.Loc {
	return asm.Loc{Kind: asm.Stack, N: int64(r.frame.Args + 8*lir.ArgScalars)}
}

// read loads a new word, and returns its number.
func (r *routine) read(t lir.Type, dst asm.Loc) int {
	n := r.newWord()
	load := lir.Value{Op: lir.Load, Type: t, Int: int64(n) * 8 * lir.Lanes, Access: lir.Access{Scale: 1}}
	r.Value(instruction(load, lir.Ptr, lir.Int), dst, []asm.Loc{r.scalars(), constant(0)})
	return n
}

// write stores to a new word, and returns its number.
func (r *routine) write(t lir.Type, src asm.Loc) int {
	n := r.newWord()
	store := lir.Value{Op: lir.Store, Int: int64(n) * 8 * lir.Lanes, Access: lir.Access{Scale: 1}}
	r.Value(instruction(store, lir.Ptr, lir.Int, t), asm.Loc{}, []asm.Loc{r.scalars(), constant(0), src})
	return n
}

// pointer returns a constant that keeps its object alive.
func (r *routine) pointer(p unsafe.Pointer) asm.Loc {
	r.keep = append(r.keep, p)
	return constant(int64(uintptr(p)))
}

// register returns a register for a type, other than those that are taken.
func (r *routine) register(t lir.Type, taken ...asm.Loc) asm.Loc {
	regs := jit.Host.FloatRegs
	if t.IsInteger() {
		regs = jit.Host.Regs
	}
	for {
		if reg := pick(r.Rand, regs); !slices.Contains(taken, reg) {
			return reg
		}
	}
}

// slot is register for a place among the scalars. The size of its offset is random, too.
func (r *routine) slot(taken ...asm.Loc) asm.Loc {
	for {
		n := r.IntN(min(16<<r.IntN(16), r.size.scalars/lir.Lanes))
		if slot := r.frame.Word(lir.Lanes*n, false); !slices.Contains(taken, slot) {
			return slot
		}
	}
}

// home is a register or a slot.
func (r *routine) home(t lir.Type, taken ...asm.Loc) asm.Loc {
	if r.IntN(3) == 0 {
		return r.slot(taken...)
	}
	return r.register(t, taken...)
}

// install ends the routine, and returns a function that runs it.
func (r *routine) install(t *testing.T) func([]word) {
	r.Return()
	code, err := exec.Install(r.Finish(), r.size.Size, r.keep)
	if err != nil {
		t.Fatal(err)
	}
	return func(words []word) { code.Run(nil, unsafe.Pointer(unsafe.SliceData(words)), nil) }
}
