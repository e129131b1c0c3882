package opt

import (
	"unsafe"

	"metrolab/kernel/eval/jit/lir"
)

// expandFormulas writes out each Math, with a call for the arguments that its inline form does not cover.
func expandFormulas(f *lir.Func) {
	f.Analyse()
	f.Rewrite(f.Blocks, func(b *lir.Builder, v *lir.Value) bool {
		if v.Op != lir.Math {
			return false
		}
		call := func() []*lir.Value { return []*lir.Value{v.Formula.Call(b, v.Args)} }
		if v.Formula.Inline != nil && !v.Block.Seldom {
			if inline, tests := v.Formula.Inline(b, v.Args); inline != nil {
				v.Replace(b.Unless(tests, []*lir.Value{inline}, call)[0])
				return true
			}
		}
		v.Replace(call()[0])
		return true
	})
}

// maxFrameObjects is the number of words of objects that a frame may hold. Deep recursions multiply it.
const maxFrameObjects = 512

var (
	allocation   = &lir.Callee{Effect: lir.Nothing, Out: []lir.Slot{{Type: lir.Ptr}}, Cost: "allocates memory"}
	pointerStore = lir.InRegisters(lir.Writes, []lir.Type{lir.Ptr, lir.Ptr}, nil)
)

// storePointer is Go code, so it has the write barrier that the garbage collector needs.
func storePointer(address *unsafe.Pointer, p unsafe.Pointer) { *address = p }

// lowerMemory places objects, stores pointers through Go, and gives addresses the forms of the machine.
func lowerMemory(f *lir.Func) {
	objects, room := objectsOf(f), maxFrameObjects
	f.Legal = true
	f.Rewrite(f.Blocks, func(b *lir.Builder, v *lir.Value) bool {
		switch v.Op {
		case lir.New:
			if o := objects[v]; o != nil && !o.escapes && !v.Area.Pointers && v.Area.Words <= room {
				room -= v.Area.Words
				v.Replace(clearedLocal(b, v.Area.Words))
			} else {
				v.Replace(b.Call(allocation, v.Args[0])[0])
			}
			return true
		case lir.Load, lir.Store, lir.Address:
			a := legalAddress(b, v.Addr())
			// The zeros of an area have no class, so no more loads are merged.
			if *v = b.At(*v, a); v.Op != lir.Address {
				v.Class = lir.Volatile
			}
			if v.Op == lir.Store && v.Held().Type == lir.Ptr {
				store := func() []*lir.Value {
					return b.Call(pointerStore, lir.FuncValue(f, storePointer), b.Address(a), v.Held())
				}
				if v.Block.Loop == nil {
					store()
				} else { // A loop that appends to a variable stores the same pointer again and again.
					b.Unless([]lir.Test{{Cond: lir.Eq, X: b.Load(lir.Ptr, a, lir.Full, lir.Volatile), Y: v.Held()}}, nil, store)
				}
				return true
			}
		}
		return false
	})
}

// clearedLocal returns a new area of the frame, and fills it with zeros.
func clearedLocal(b *lir.Builder, words int) *lir.Value {
	const atOnce = 8
	local := b.Local(&lir.Area{Words: (words + atOnce - 1) / atOnce * atOnce})
	store := func(index *lir.Value, n int) {
		for k := range int64(n) {
			b.Store(lir.Addr{Base: local, Index: index, Scale: 8, Offset: 8 * k}, b.Int(0), lir.Full, lir.Volatile)
		}
	}
	if words <= 2*atOnce {
		store(nil, words)
		return local
	}
	body, latch, done := b.NewBlock(), b.NewBlock(), b.NewBlock()
	i := b.NewPhi(body, lir.Int)
	b.Jump(body, b.Int(0))
	b.Block = body
	store(i, atOnce)
	next := b.Op(lir.Add, i, b.Int(atOnce))
	b.If(lir.Test{Cond: lir.Lt, X: next, Y: b.Int(int64(words))}, latch, done)
	b.Func.At(latch).Jump(body, next)
	b.Block = done
	return local
}

// legalAddress returns an equal address whose scale is 1, 2, 4 or 8, and whose offset is well within 32 bits.
func legalAddress(b *lir.Builder, a lir.Addr) lir.Addr {
	if a.Offset < -1<<30 || a.Offset > 1<<30 {
		offset := b.Int(a.Offset)
		if a.Index != nil {
			offset = b.Op(lir.Add, b.Op(lir.Mul, a.Index, b.Int(a.Scale)), offset)
		}
		a.Index, a.Scale, a.Offset = offset, 1, 0
	}
	if a.Index != nil {
		scale := min(a.Scale&-a.Scale, 8)
		a.Index, a.Scale = b.Op(lir.Mul, a.Index, b.Int(a.Scale/scale)), scale
	}
	return a
}
