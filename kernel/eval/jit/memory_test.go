package jit_test

import (
	"fmt"
	"testing"
	"unsafe"

	"metrolab/kernel/eval/jit/asm"
	"metrolab/kernel/eval/jit/lir"
)

// offsets are those at which an encoding changes.
var offsets = []int64{0, 0, 0, 0, 1, 2, 4, 8, 127, 128, 255, 256, 257, 4095, 4096, 4104, 8190, 8192, 16380, 16384, 32760, 32768, 1<<24 - 8, 1 << 24, 1 << 30}

// An access is a Load, a Store or an Address of one cell, which is on the heap or in the frame.
type access struct {
	*lir.Value
	dst         asm.Loc
	args        []asm.Loc
	old, stored word
	heap        *word
	// The numbers of the words that hold what is stored, and the outcome.
	storedAt, outcomeAt int
}

// access writes one with random locations. The cell has the type t.
func (r *routine) access(op lir.Op, t lir.Type, mem lir.Mem) *access {
	a := &access{Value: instruction(lir.Value{Op: op, Type: t, Access: lir.Access{Mem: mem, Scale: 1 << r.IntN(4)}}, lir.Ptr, lir.Int)}
	for lane := range a.old {
		a.old[lane] = r.Int64() ^ r.Int64()<<1
	}
	a.Int = pick(r.Rand, offsets) * pick(r.Rand, []int64{1, -1})
	index := pick(r.Rand, offsets) * pick(r.Rand, []int64{1, -1, 8})
	cell := r.slot()
	taken := []asm.Loc{cell}
	locate := func(bits int64) asm.Loc {
		if r.IntN(4) == 0 {
			return constant(bits)
		}
		at := r.home(lir.Int, taken...)
		r.Move(lir.Int, at, constant(bits))
		taken = append(taken, at)
		return at
	}
	inFrame := func(lane int) asm.Loc { return asm.Loc{Kind: asm.Stack, N: cell.N + int64(8*lane)} }

	if r.IntN(3) > 0 {
		a.heap = new(word)
		*a.heap = a.old
		a.args = []asm.Loc{locate(r.pointer(unsafe.Pointer(a.heap)).N - index*a.Scale - a.Int), locate(index)}
	} else {
		for lane, bits := range a.old {
			r.Move(lir.Int, inFrame(lane), constant(bits))
		}
		base := pick(r.Rand, []asm.Loc{cell, r.slot()})
		if index = (cell.N - base.N - a.Int) / a.Scale; r.IntN(4) == 0 {
			index = 0
		}
		a.Int = cell.N - base.N - index*a.Scale
		a.args = []asm.Loc{addressOf(base), locate(index)}
	}

	if op != lir.Store {
		a.dst = r.home(t, cell)
		if at := pick(r.Rand, a.args); r.IntN(2) == 0 && (at.Kind == asm.Stack || at.Kind == asm.Reg && t.IsInteger()) {
			a.dst = at
		}
		if r.Value(a.Value, a.dst, a.args); op == lir.Address {
			r.Value(instruction(lir.Value{Op: lir.Load, Type: lir.Int, Access: lir.Access{Scale: 1}}, lir.Ptr, lir.Int), a.dst, []asm.Loc{a.dst, constant(0)})
		}
		a.outcomeAt = r.write(t, a.dst)
		return a
	}

	source := constant(pick(r.Rand, edges[elementOf(t)]))
	for lane := range lanesOf(t) {
		a.stored[lane] = source.N
	}
	if r.IntN(3) > 0 {
		source = r.home(t, taken...)
		a.stored[lanesOf(t)-1], a.storedAt = pick(r.Rand, edges[elementOf(t)]), r.read(t, source)
	}
	a.Type, a.Args, a.args = lir.Void, append(a.Args, &lir.Value{Type: t}), append(a.args, source)
	r.Value(a.Value, asm.Loc{}, a.args)
	a.outcomeAt = r.words
	for lane := range a.old {
		r.write(lir.Int, inFrame(lane))
	}
	return a
}

// bytesOf views a word, which is little-endian on both processors.
func bytesOf(w *word) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(w)), unsafe.Sizeof(*w)) }

// outcome returns what was loaded, or the whole cell after a store.
func (a *access) outcome(words []word) (got, want word) {
	if a.Op != lir.Store {
		copy(bytesOf(&want), bytesOf(&a.old)[:a.Size()])
		want[0] = narrowed(a.Mem, want[0])
		return words[a.outcomeAt], want
	}
	want = a.old
	if copy(bytesOf(&want), bytesOf(&a.stored)[:a.Size()]); a.heap != nil {
		return *a.heap, want
	}
	for lane := range got {
		got[lane] = words[a.outcomeAt+lane][0]
	}
	return got, want
}

func TestEveryAccessInEveryLocation(t *testing.T) {
	check := func(op lir.Op, cell lir.Type, mem lir.Mem) {
		t.Run(fmt.Sprint(op, ",", cell, ",mem", mem), func(t *testing.T) {
			r := newRoutine(largestFrame())
			r.newWord() // for the accesses that read none
			accesses := make([]*access, 3000)
			for i := range accesses {
				accesses[i] = r.access(op, cell, mem)
			}
			words := make([]word, r.words)
			for _, a := range accesses {
				words[a.storedAt] = a.stored
			}
			r.install(t)(words)
			for _, a := range accesses {
				if got, want := a.outcome(words); got != want {
					t.Fatalf("%v = %v with the scale %d and the offset %d\n got %#x\nwant %#x", a.dst, a.args, a.Scale, a.Int, got, want)
				}
			}
		})
	}
	check(lir.Address, lir.Ptr, lir.Full)
	for _, op := range []lir.Op{lir.Load, lir.Store} {
		for _, cell := range hostTypes() {
			check(op, cell, lir.Full)
		}
		for mem := lir.I8; mem <= lir.U32; mem++ {
			check(op, lir.Int, mem)
		}
	}
}
