package machine

import (
	"fmt"
	"reflect"
)

// A Register is one field of the struct on which a call of a [Routine] works.
type Register struct {
	Field  int     // its index in the struct
	Offset uintptr // from the start of the struct, which is the address of the Header
	Type   reflect.Type
}

// A Layout places the registers of a routine: the [Header], the results, the parameters
// and then whatever is added. So the places of the results and of the parameters follow
// from the signature alone, and a caller can find them without knowing the callee.
//
// The registers become a struct that reflect builds, so the garbage collector knows which
// of their words are pointers. Those words must be written as pointers, by Go code.
type Layout struct {
	// Params end with the captured variables.
	Results, Params []Register

	registers []Register
	size      uintptr
	constants map[int]reflect.Value // by field
}

// NewLayout places the header, the results and the parameters.
func NewLayout(results, params []reflect.Type) *Layout {
	l := new(Layout)
	l.Add(reflect.TypeFor[Header]())
	for _, t := range results {
		l.Results = append(l.Results, l.Add(t))
	}
	for _, t := range params {
		l.Params = append(l.Params, l.Add(t))
	}
	return l
}

// Add places a register at the next offset that has its alignment.
func (l *Layout) Add(t reflect.Type) Register {
	align := uintptr(t.Align())
	r := Register{len(l.registers), (l.size + align - 1) / align * align, t}
	l.registers, l.size = append(l.registers, r), r.Offset+t.Size()
	return r
}

// Hold places a register that holds v in every call, and must not be written.
func (l *Layout) Hold(v reflect.Value) Register {
	r := l.Add(v.Type())
	if l.constants == nil {
		l.constants = map[int]reflect.Value{}
	}
	l.constants[r.Field] = v
	return r
}

// template returns the struct of registers, with the constants in it. Code reaches the
// registers by their offsets, so it panics unless reflect has put each where Add said.
func (l *Layout) template() reflect.Value {
	fields := make([]reflect.StructField, len(l.registers), len(l.registers)+1)
	for i, r := range l.registers {
		fields[i] = reflect.StructField{Name: fmt.Sprint("R", i), Type: r.Type}
	}
	// The last field keeps the address of a register of size 0 inside the allocation.
	structure := reflect.StructOf(append(fields, reflect.StructField{Name: "End", Type: reflect.TypeFor[int]()}))
	for _, r := range l.registers {
		if offset := structure.Field(r.Field).Offset; offset != r.Offset {
			panic(fmt.Sprintf("machine: register %d, a %s, is at offset %d and not %d", r.Field, r.Type, offset, r.Offset))
		}
	}
	template := reflect.New(structure).Elem()
	for field, v := range l.constants {
		template.Field(field).Set(v)
	}
	return template
}
