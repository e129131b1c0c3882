package jit_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/opt"
)

func TestAvailable(t *testing.T) {
	if err := jit.Available(); err != nil {
		t.Fatal(err)
	}
}

// TestOlderProcessors runs all the tests again, with extensions of amd64 turned off.
func TestOlderProcessors(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the back end uses no extension")
	}
	if os.Getenv("METROLAB_TEST_OLDER") != "" {
		if jit.Host.Fuses || jit.Host.Vectors {
			t.Fatal("GODEBUG has not turned AVX off")
		}
		return
	}
	for _, off := range []string{"cpu.avx=off", "cpu.avx=off,cpu.sse41=off"} {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env = append(os.Environ(), "METROLAB_TEST_OLDER=1", "GODEBUG="+off)
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("with %s: %v\n%.4000s", off, err, output)
		}
	}
}

// A shuffle is a loop over more variables than there are registers. Each round adds some to
// others, passes some through a call of Go, and permutes them all. So its moves have cycles.
type shuffle struct {
	types  []lir.Type
	sums   [][2]int // The second variable is added to the first.
	passed []int    // The results replace the arguments, in the order of back.
	back   []int
	rarely bool  // The call is made only in the third round from the end, and is cold.
	next   []int // the variable that each takes its value from
}

func newShuffle(r *rand.Rand) *shuffle {
	s := &shuffle{rarely: r.IntN(2) == 0}
	for range 1 + r.IntN(4<<r.IntN(6)) {
		s.types = append(s.types, pick(r, hostTypes()))
	}
	room := map[bool]int{true: len(jit.Host.ArgRegs) + 2, false: len(jit.Host.FloatArgRegs) + 2}
	for _, i := range r.Perm(len(s.types)) {
		if t := s.types[i]; !t.IsVector() && room[t.IsInteger()] > 0 && (room[t.IsInteger()] > 2 || t != lir.F32) {
			s.passed = append(s.passed, i)
			room[t.IsInteger()]--
		}
	}
	s.back = s.permuted(r, s.passed)
	s.next = make([]int, len(s.types))
	for i := range s.next {
		s.next[i] = i
	}
	s.next = s.permuted(r, s.next)
	for i, j := range s.permuted(r, s.next) {
		if s.types[i] != lir.Ptr && r.IntN(2) == 0 {
			s.sums = append(s.sums, [2]int{i, j})
		}
	}
	return s
}

// permuted exchanges variables of the same type.
func (s *shuffle) permuted(r *rand.Rand, variables []int) []int {
	variables = slices.Clone(variables)
	for range len(variables) * len(hostTypes()) {
		if i, j := r.IntN(len(variables)), r.IntN(len(variables)); s.types[variables[i]] == s.types[variables[j]] {
			variables[i], variables[j] = variables[j], variables[i]
		}
	}
	return variables
}

func gather[T any](from []T, indices []int) (all []T) {
	for _, i := range indices {
		all = append(all, from[i])
	}
	return all
}

// echo returns a Go function that returns its arguments, and where they are.
func (s *shuffle) echo() (*lir.Callee, unsafe.Pointer) {
	types := gather(s.types, s.passed)
	callee, onStack := lir.InRegisters(lir.Writes, types, types), 0
	for _, slots := range [][]lir.Slot{callee.In, callee.Out} {
		for i, slot := range slots {
			if slot.Type.IsInteger() && slot.N >= len(jit.Host.ArgRegs) || !slot.Type.IsInteger() && slot.N >= len(jit.Host.FloatArgRegs) {
				slots[i].Kind, slots[i].N = lir.OnStack, onStack
				onStack++
			}
		}
	}
	var hosts []reflect.Type
	for _, t := range types {
		hosts = append(hosts, reflect.TypeOf(map[lir.Type]any{lir.Int: 0, lir.Ptr: new(int64), lir.F32: float32(0), lir.F64: 0.0}[t]))
	}
	return callee, funcValue(reflect.MakeFunc(reflect.FuncOf(hosts, hosts, false), slices.Clone).Interface())
}

// build returns a function of the number of rounds and the address of the variables. It leaves what a pointer points to.
func (s *shuffle) build() *lir.Func {
	f := new(lir.Func)
	b := f.At(f.NewBlock())
	rounds, words := b.Emit(lir.Value{Op: lir.Param, Type: lir.Int}), b.Emit(lir.Value{Op: lir.Param, Type: lir.Ptr})
	at := func(i int) lir.Addr { return lir.Addr{Base: words, Offset: int64(8 * lir.Lanes * i)} }
	head, body, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
	var initial []*lir.Value
	for i, t := range s.types {
		if f.NewPhi(head, t); t == lir.Ptr {
			initial = append(initial, b.Address(at(len(s.types)+i)))
		} else {
			initial = append(initial, b.Load(t, at(i), lir.Full, lir.Volatile))
		}
	}
	left := f.NewPhi(head, lir.Int)
	b.Jump(head, append(initial, rounds)...)
	f.At(head).If(b.NonZero(left), body, done)

	b.Block = body
	x := slices.Clone(head.Phis[:len(s.types)])
	for _, sum := range s.sums {
		x[sum[0]] = b.Op(lir.Add, x[sum[0]], x[sum[1]])
	}
	call := func() []*lir.Value {
		callee, function := s.echo()
		after := slices.Clone(x)
		for k, result := range b.Call(callee, b.Pointer(function), gather(x, s.passed)...) {
			after[s.back[k]] = result
		}
		return after
	}
	if s.rarely {
		x = b.Unless([]lir.Test{{Cond: lir.Ne, X: left, Y: b.Int(3)}}, x, call)
	} else {
		x = call()
	}
	b.Jump(head, append(gather(x, s.next), b.Op(lir.Sub, left, b.Int(1)))...)

	b.Block = done
	for i, x := range head.Phis[:len(s.types)] {
		if x.Type == lir.Ptr {
			x = b.Load(lir.Int, lir.Addr{Base: x}, lir.Full, lir.Volatile)
		}
		b.Store(at(i), x, lir.Full, lir.Volatile)
	}
	b.End(lir.Return)
	return f
}

// simulate does in Go what the function does.
func (s *shuffle) simulate(x []word, rounds int) []word {
	for x = slices.Clone(x); rounds > 0; rounds-- {
		for _, sum := range s.sums {
			for lane, addend := range x[sum[1]] {
				switch to := &x[sum[0]][lane]; elementOf(s.types[sum[0]]) {
				case lir.F32:
					*to = of32(f32(*to) + f32(addend))
				case lir.F64:
					*to = of64(f64(*to) + f64(addend))
				default:
					*to += addend
				}
			}
		}
		for k, result := range gather(x, s.passed) {
			if !s.rarely || rounds == 3 {
				x[s.back[k]] = result
			}
		}
		x = gather(x, s.next)
	}
	return x
}

func compile(t *testing.T, f *lir.Func) func(scalars, pointers unsafe.Pointer) {
	opt.Tidy(f)
	code, err := jit.Compile(f, jit.Options{Options: opt.Options{Poll: lir.FuncValue(f, func(unsafe.Pointer) { runtime.Gosched() })}})
	if err != nil {
		t.Fatal(err)
	}
	return func(scalars, pointers unsafe.Pointer) { code.Run(unsafe.Pointer(new(int)), scalars, pointers) }
}

func TestLoopsAndCallsUnderPressure(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		s := newShuffle(r)
		initial := make([]word, len(s.types))
		for i, t := range s.types {
			for lane := range lanesOf(t) {
				initial[i][lane] = map[lir.Type]int64{lir.Int: r.Int64(), lir.F32: of32(r.Float32()), lir.F64: of64(r.Float64())}[elementOf(t)]
			}
		}
		rounds, words := 5, slices.Concat(initial, initial)
		want, first := s.simulate(initial, rounds), &words[0]
		if compile(t, s.build())(unsafe.Pointer(&rounds), unsafe.Pointer(&first)); !slices.Equal(words[:len(want)], want) {
			t.Fatalf("seed %d: %+v\n got %#x\nwant %#x", seed, s, words[:len(want)], want)
		}
	}
}

func TestAFailedCheckPassesItsOperands(t *testing.T) {
	fail := func(_ unsafe.Pointer, site, x, y int) { panic(fmt.Sprint(site, x, y)) }
	// The parameters fill the registers, so some of the pairs are in those of the arguments.
	count := len(jit.Host.Regs) + 2
	for pair := range count * count {
		f := new(lir.Func)
		b := f.At(f.NewBlock())
		var params []*lir.Value
		var scalars []int
		for i := range count {
			params, scalars = append(params, b.Emit(lir.Value{Op: lir.Param, Type: lir.Int, Int: int64(i)})), append(scalars, 100+i)
		}
		b.Site = 7
		b.Check(lir.Test{Cond: lir.LtU, X: params[1], Y: params[0]}, lir.FuncValue(f, fail), params[pair/count], params[pair%count])
		b.End(lir.Return, params...)
		func() {
			defer func() {
				if got, want := recover(), fmt.Sprint(7, 100+pair/count, 100+pair%count); got != want {
					t.Errorf("the panic is %v, want %v", got, want)
				}
			}()
			compile(t, f)(unsafe.Pointer(&scalars[0]), nil)
		}()
	}
}
