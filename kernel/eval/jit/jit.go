// Package jit compiles a function of package lir to machine code for the processor on which it runs.
// It knows nothing of Go's source or of notebooks. The work is in the packages beneath it:
//
//	lir       the intermediate representation
//	formula   the functions of package math in that representation
//	opt       the optimiser, and the lowering
//	vector    the vectoriser
//	regalloc  registers and frames
//	asm       what a back end must do; amd64 and arm64 do it
//	exec      executable memory, and the trampolines between Go and machine code
package jit

import (
	"fmt"
	"unsafe"

	"metrolab/kernel/eval/jit/exec"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/jit/opt"
	"metrolab/kernel/eval/jit/regalloc"
)

// Options are those of one compilation.
type Options struct {
	opt.Options
	// SiteOffset is the offset, from the argument ArgFrame, of an int. Before a call that
	// is Traced, the code stores its Site there.
	SiteOffset uintptr
}

// Compile compiles a tidy function, which it changes. [Available] must have returned nil.
//
// The words of the parameters are found in order through the arguments ArgScalars and
// ArgPointers, and those of the results are left there.
func Compile(f *lir.Func, o Options) (*exec.Code, error) {
	o.Vectors = o.Vectors && Host.Vectors
	opt.Finish(f, o.Options)
	usesVectors := seal(f, o.SiteOffset)
	if err := f.Verify(); err != nil {
		return nil, fmt.Errorf("internal error in the kernel's compiler: %w", err)
	}
	homes := regalloc.Allocate(f, Host)
	size, err := exec.SizeFor(homes.Scalars, homes.Pointers)
	if err != nil {
		return nil, err
	}
	e := &emitter{Assembler: Host.New(usesVectors), homes: homes, frame: size.Frame()}
	var keep []unsafe.Pointer
	for v := range lir.Values(f.Blocks) {
		for _, x := range v.Args {
			if x.Pointer != nil {
				keep = append(keep, x.Pointer)
			}
		}
	}
	return exec.Install(e.function(f), size, keep)
}

// seal makes the function use its arguments, and gives each edge that needs moves a block for them.
func seal(f *lir.Func, siteOffset uintptr) (usesVectors bool) {
	word := func(t lir.Type, n int64) lir.Addr {
		if t == lir.Ptr {
			return lir.Addr{Base: f.Arg(lir.ArgPointers), Offset: 8 * n}
		}
		return lir.Addr{Base: f.Arg(lir.ArgScalars), Offset: 8 * n}
	}
	f.Rewrite(f.Blocks, func(b *lir.Builder, v *lir.Value) bool {
		usesVectors = usesVectors || v.Type.IsVector()
		switch {
		case v.Op == lir.Param:
			v.Op = lir.Load
			*v = b.At(*v, word(v.Type, v.Int))
		case v.Op == lir.Call && v.Callee.Traced:
			b.Store(lir.Addr{Base: f.Arg(lir.ArgFrame), Offset: int64(siteOffset)}, b.Int(int64(v.Site)), lir.Full, lir.Volatile)
		case v.Op == lir.Store:
			usesVectors = usesVectors || v.Args[2].Type.IsVector()
		}
		return false
	})
	for _, block := range f.Blocks {
		if end := block.End(); end.Op == lir.Return {
			f.Before(block, func(b *lir.Builder) {
				count := map[bool]int64{}
				for _, x := range end.Args {
					b.Store(word(x.Type, count[x.Type == lir.Ptr]), x, lir.Full, lir.Volatile)
					count[x.Type == lir.Ptr]++
				}
			})
			end.Args = nil
		}
	}
	f.SplitEdges()
	return usesVectors
}
