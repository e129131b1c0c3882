package jit

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"metrolab/kernel/eval/jit/lir"
)

// Available returns why machine code cannot run here, or nil. It compiles and runs a function that
// calls Go with every register of the calling convention in use, since a later Go may change that.
var Available = sync.OnceValue(func() error {
	if Host.New == nil {
		return fmt.Errorf("there is no compiler for %s", runtime.GOARCH)
	}
	type registers struct {
		i0, i1, i2, i3, i4, i5, i6, i7, i8                              int
		f0, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, f13, f14 float64
	}
	const ints, floats = 9, 15
	want := registers{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23}
	var seen, returned registers

	f := new(lir.Func)
	b := f.At(f.NewBlock())
	var args []*lir.Value
	var types []lir.Type
	for i := range ints + floats {
		if args = append(args, b.Int(int64(i))); i >= ints {
			args[i] = b.Float(lir.F64, float64(i))
		}
		types = append(types, args[i].Type)
	}
	echo := func(r registers) registers { seen = r; return r }
	b.End(lir.Return, b.Call(lir.InRegisters(lir.Writes, types, types), lir.FuncValue(f, echo), args...)...)
	code, err := Compile(f, Options{})
	if err != nil {
		return err
	}
	if code.Run(nil, unsafe.Pointer(&returned), nil); seen != want || returned != want {
		return fmt.Errorf("%s has a calling convention that the kernel does not know", runtime.Version())
	}
	return nil
})
