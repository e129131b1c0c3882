package native

import (
	"unsafe"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/vector"
	"metrolab/metro/realfunc"
)

// The classes of the parts of a [realfunc.Batch], which no cell can reach.
const (
	pointClass = stateClass + 32 + iota
	valueClass
	doneClass
)

// wrapInBatch makes the function a loop that evaluates a template at the points of a
// [realfunc.Batch]. Its parameters are the captured variables, the batch, and the number of points.
// The loop runs only in vector lanes, so it does nothing where those give up.
func (in *inliner) wrapInBatch(t *template, dim int) {
	var batch realfunc.Batch
	b := in.At(in.NewBlock())
	param := func(t lir.Type, n int64) *lir.Value { return b.Emit(lir.Value{Op: lir.Param, Type: t, Int: n}) }
	captured, base, n := param(lir.Ptr, 0), param(lir.Ptr, 1), param(lir.Int, 0)
	header, rest, done := in.NewBlock(), in.NewBlock(), in.NewBlock()
	i := in.NewPhi(header, lir.Int)
	b.Jump(header, b.Int(0))
	in.At(done).End(lir.Return)

	b.Block = header
	b.Require(lir.Test{Cond: lir.Lt, X: i, Y: n}, done)
	header.End().Int = vector.Only
	at := func(offset, size uintptr) lir.Addr {
		return b.Element(lir.Addr{Base: base, Offset: int64(offset)}, i, int64(size))
	}
	args := words{captured}
	for axis := range uintptr(dim) {
		args = append(args, b.Load(lir.F64, at(unsafe.Offsetof(batch.Points)+8*axis, unsafe.Sizeof(batch.Points[0])), lir.Full, pointClass))
	}
	value := in.NewPhi(rest, lir.F64)
	b.Jump(in.instantiate(t, 0, args, rest))

	b.Block = rest
	b.Store(at(unsafe.Offsetof(batch.Values), 8), value, lir.Full, valueClass)
	b.Store(at(unsafe.Offsetof(batch.Done), 8), b.Int(1), lir.Full, doneClass)
	b.Jump(header, b.Op(lir.Add, i, b.Int(1)))
}

// isWorthABatch reports whether a compiled batch takes little longer than one point would. That
// needs vectors, and neither a call nor a loop of its own.
func isWorthABatch(f *lir.Func) (worth bool) {
	for v := range lir.Values(f.Blocks) {
		if !v.Block.Seldom && (v.Op == lir.Call || v.Block.Loop.Depth() > 1) {
			return false
		}
		worth = worth || v.Op == lir.If && v.Int == vector.Entry
	}
	return worth
}
