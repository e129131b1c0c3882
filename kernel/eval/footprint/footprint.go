// Package footprint estimates the memory that a call of compiled code allocates.
// Go ends a process whose allocation is denied, so a cell must fail before such a call.
//
// Most functions allocate at most a copy of their arguments. The tables list
// those that can allocate much more: because a number gives the size, or because
// the result grows as a product of the arguments' sizes. This package has the tables
// of the standard library, and the terms in which a catalog writes those of others.
//
// Estimates are in bytes, as float64 so that they cannot overflow. An argument is
// named by its index, and the receiver of a method is argument 0.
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

// A Table has estimates for the functions and methods of one package. Each key is a
// list of names such as "NewDense Dense.Mul".
type Table map[string]Estimate

// An Index has estimates by import path and name, as in "bytes.Buffer.Grow".
type Index map[string]Estimate

// NewIndex merges tables that are keyed by their import paths.
func NewIndex(groups ...map[string]Table) Index {
	index := Index{}
	for _, packages := range groups {
		for path, t := range packages {
			for names, estimate := range t {
				for name := range strings.FieldsSeq(names) {
					index[path+"."+name] = estimate
				}
			}
		}
	}
	return index
}

// Of returns the estimate for the function of the given name and type, or nil if
// it allocates nothing that depends on its arguments. A function that is in none
// of the indexes is taken to copy its slices and strings, if it could return them. Of then
// also returns their indices.
func Of(name string, f reflect.Type, indexes ...Index) (estimate Estimate, copied []int) {
	for _, index := range indexes {
		if estimate, listed := index[name]; listed {
			return estimate, nil
		}
	}
	for i := range f.NumIn() {
		if kind := f.In(i).Kind(); kind == reflect.Slice || kind == reflect.String {
			copied = append(copied, i)
		}
	}
	for out := range f.Outs() {
		if kind := out.Kind(); copied != nil && (kind == reflect.Slice || kind == reflect.String || kind == reflect.Pointer) {
			return Copies(1, copied...), copied
		}
	}
	return nil, nil
}

// Count returns argument i if it is a number, and else its length. It is never negative.
func (c Call) Count(i int) float64 {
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

// Bytes returns the size of the elements of a slice or a string.
func (c Call) Bytes(i int) float64 {
	if c[i].Kind() == reflect.Slice {
		return c.Count(i) * float64(c[i].Type().Elem().Size())
	}
	return c.Count(i)
}

// Elements returns the variadic arguments at index i as a call of their own.
func (c Call) Elements(i int) (all Call) {
	for _, v := range c[i].Seq2() {
		all = append(all, v)
	}
	return all
}

// Argument returns argument i as a T, or the zero T if it is not one.
func Argument[T any](c Call, i int) T {
	x, _ := reflect.TypeAssert[T](c[i])
	return x
}

// Product is unit times the numbers or lengths at the given indices.
func Product(unit float64, indices ...int) Estimate {
	return func(c Call) float64 {
		bytes := unit
		for _, i := range indices {
			bytes *= c.Count(i)
		}
		return bytes
	}
}

// Copies is so many copies of the slices or strings at the given indices.
func Copies(copies float64, indices ...int) Estimate {
	return func(c Call) (bytes float64) {
		for _, i := range indices {
			bytes += copies * c.Bytes(i)
		}
		return bytes
	}
}
