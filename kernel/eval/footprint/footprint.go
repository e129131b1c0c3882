// Package footprint estimates the memory that a call of compiled code allocates.
// Go ends a process whose allocation is denied, so a cell must fail before such a call.
//
// Most functions allocate at most a copy of their arguments. The tables list
// those that can allocate much more: because a number gives the size, or because
// the result grows as a product of the arguments' sizes.
package footprint

import (
	"reflect"
	"strings"

	"metrolab/kernel/eval/machine"
)

// An Estimate gives the bytes that a call allocates. For arguments that the
// function rejects it gives a small number, so that the function can say why.
type Estimate func(Call) float64

// A Call holds the arguments of a call, the receiver first.
type Call []reflect.Value

// Arguments gives the arguments of a function of type f their declared types.
func Arguments(f reflect.Type, args []reflect.Value) Call {
	for i, v := range args {
		args[i] = machine.Fit(v, f.In(i))
	}
	return args
}

// A table has estimates for the functions and methods of one package. Each key is a
// list of names such as "NewDense Dense.Mul".
type table map[string]Estimate

// estimates has the entries of all the tables, by import path and name.
var estimates = func() map[string]Estimate {
	all := map[string]Estimate{}
	for _, packages := range []map[string]table{standard, numerical, plotting, {gonum + "mat": matrices}} {
		for path, t := range packages {
			for names, estimate := range t {
				for name := range strings.FieldsSeq(names) {
					all[path+"."+name] = estimate
				}
			}
		}
	}
	return all
}()

// Of returns the estimate for the function of the given name and type, or nil if
// it allocates nothing that depends on its arguments. A method is named as in
// "bytes.Buffer.Grow".
func Of(name string, f reflect.Type) Estimate {
	if estimate, listed := estimates[name]; listed {
		return estimate
	}
	var copied []int
	for i := range f.NumIn() {
		if kind := f.In(i).Kind(); kind == reflect.Slice || kind == reflect.String {
			copied = append(copied, i)
		}
	}
	for out := range f.Outs() {
		if kind := out.Kind(); copied != nil && (kind == reflect.Slice || kind == reflect.String || kind == reflect.Pointer) {
			return copying(1, copied...)
		}
	}
	return nil
}

// n returns argument i if it is a number, and else its length. It is never negative.
func (c Call) n(i int) float64 {
	switch v := c[i]; {
	case v.CanInt():
		return max(0, float64(v.Int()))
	case v.CanUint():
		return float64(v.Uint())
	case v.CanFloat():
		return max(0, v.Float())
	default:
		return float64(v.Len())
	}
}

// bytes returns the size of the elements of a slice or a string.
func (c Call) bytes(i int) float64 {
	if c[i].Kind() == reflect.Slice {
		return c.n(i) * float64(c[i].Type().Elem().Size())
	}
	return c.n(i)
}

// argument returns argument i as a T, or the zero T if it is not one.
func argument[T any](c Call, i int) T {
	x, _ := reflect.TypeAssert[T](c[i])
	return x
}

// product is unit times the numbers or lengths at the given places.
func product(unit float64, places ...int) Estimate {
	return func(c Call) float64 {
		bytes := unit
		for _, i := range places {
			bytes *= c.n(i)
		}
		return bytes
	}
}

// copying is so many copies of the slices or strings at the given places.
func copying(copies float64, places ...int) Estimate {
	return func(c Call) (bytes float64) {
		for _, i := range places {
			bytes += copies * c.bytes(i)
		}
		return bytes
	}
}
