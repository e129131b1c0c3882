package machine

import (
	"reflect"
	"sync"
	"unsafe"
)

// MaxWords is the number of words up to which machine code takes a value apart.
const MaxWords = 64

// A Shape says how machine code holds the values of a host type.
type Shape struct {
	Type  reflect.Type
	Words []Word
	// Boxed is set for a value of more than MaxWords words. Its one word then points to a
	// copy that nothing changes.
	Boxed bool
	// HasPointers describes the value itself, boxed or not.
	HasPointers bool
}

// A Word is a part of a value that fits in a register.
type Word struct {
	Offset uintptr
	// Kind is that of a bool, an integer or a float, or one of the following.
	Kind    reflect.Kind
	InArray bool
}

// The kinds of word that are not numbers.
const (
	PointerWord = reflect.UnsafePointer
	FuncWord    = reflect.Func  // also a pointer
	LengthWord  = reflect.Slice // a length or a capacity
	// TypeWord is the first word of an interface. It points to a table that is never freed,
	// so the garbage collector too takes it for a number.
	TypeWord = reflect.Interface
)

// IsPointer reports whether the garbage collector must see the word.
func (w Word) IsPointer() bool { return w.Kind == PointerWord || w.Kind == FuncWord }

var shapes sync.Map // reflect.Type -> *Shape. Package reflect keeps its types for ever too.

// ShapeOf returns the shape of a host type.
func ShapeOf(t reflect.Type) *Shape {
	if s, ok := shapes.Load(t); ok {
		return s.(*Shape)
	}
	s := &Shape{Type: t}
	if s.add(t, 0, false); len(s.Words) > MaxWords {
		s.Words, s.Boxed = []Word{{Kind: PointerWord}}, true
	}
	shapes.Store(t, s)
	return s
}

func (s *Shape) add(t reflect.Type, offset uintptr, inArray bool) {
	words := func(kinds ...reflect.Kind) {
		for i, kind := range kinds {
			w := Word{offset + uintptr(i)*t.Size()/uintptr(len(kinds)), kind, inArray}
			s.Words, s.HasPointers = append(s.Words, w), s.HasPointers || w.IsPointer()
		}
	}
	switch t.Kind() {
	case reflect.Complex64:
		words(reflect.Float32, reflect.Float32)
	case reflect.Complex128:
		words(reflect.Float64, reflect.Float64)
	case reflect.String:
		words(PointerWord, LengthWord)
	case reflect.Slice:
		words(PointerWord, LengthWord, LengthWord)
	case reflect.Interface:
		words(TypeWord, PointerWord)
	case reflect.Pointer, reflect.Map, reflect.Chan:
		words(PointerWord)
	case reflect.Struct:
		for f := range t.Fields() {
			s.add(f.Type, offset+f.Offset, inArray)
		}
	case reflect.Array:
		for i := 0; i < t.Len() && t.Size() > 0 && (i == 0 || len(s.Words) <= MaxWords); i++ {
			s.add(t.Elem(), offset+uintptr(i)*t.Elem().Size(), true)
		}
	default:
		words(t.Kind())
	}
}

// An Exchange is the words that pass between Go and machine code: an array of pointers, and one of all
// else. Both lie on the stack, so an Exchange must not escape. Each Put or Take moves on to the next words.
type Exchange struct {
	Scalars, Pointers     unsafe.Pointer
	numScalar, numPointer int
}

// NewExchange begins at the start of two arrays.
func NewExchange(scalars, pointers unsafe.Pointer) Exchange {
	return Exchange{Scalars: scalars, Pointers: pointers}
}

// NextScalar returns the next word that is not a pointer.
func (x *Exchange) NextScalar() *int64 {
	x.numScalar++
	return (*int64)(unsafe.Add(x.Scalars, 8*(x.numScalar-1)))
}

// NextPointer returns the next pointer.
func (x *Exchange) NextPointer() *unsafe.Pointer {
	x.numPointer++
	return (*unsafe.Pointer)(unsafe.Add(x.Pointers, 8*(x.numPointer-1)))
}

// Put writes the words of the value at an address. If the shape is boxed, nothing may change that value.
func (x *Exchange) Put(s *Shape, from unsafe.Pointer) {
	if s.Boxed {
		*x.NextPointer() = from
		return
	}
	for _, w := range s.Words {
		if at := unsafe.Add(from, w.Offset); w.IsPointer() {
			*x.NextPointer() = *(*unsafe.Pointer)(at)
		} else {
			*x.NextScalar() = w.Read(at)
		}
	}
}

// PutValue is Put for a value with the layout of the shape, which may change later.
func (x *Exchange) PutValue(s *Shape, v reflect.Value) {
	if v = Fit(v, s.Type); s.Boxed {
		v = Copy(v)
	}
	x.Put(s, Address(v))
}

// Read returns a word that is not a pointer as a register holds it.
func (w Word) Read(at unsafe.Pointer) int64 {
	switch w.Kind {
	case reflect.Bool, reflect.Uint8:
		return int64(*(*uint8)(at))
	case reflect.Int8:
		return int64(*(*int8)(at))
	case reflect.Uint16:
		return int64(*(*uint16)(at))
	case reflect.Int16:
		return int64(*(*int16)(at))
	case reflect.Uint32, reflect.Float32:
		return int64(*(*uint32)(at))
	case reflect.Int32:
		return int64(*(*int32)(at))
	}
	return *(*int64)(at)
}

// Take reads words into the value at an address. The shape must not be boxed.
func (x *Exchange) Take(s *Shape, to unsafe.Pointer) {
	for _, w := range s.Words {
		switch at := unsafe.Add(to, w.Offset); w.Kind {
		case PointerWord, FuncWord:
			*(*unsafe.Pointer)(at) = *x.NextPointer()
		case reflect.Bool, reflect.Int8, reflect.Uint8:
			*(*uint8)(at) = uint8(*x.NextScalar())
		case reflect.Int16, reflect.Uint16:
			*(*uint16)(at) = uint16(*x.NextScalar())
		case reflect.Int32, reflect.Uint32, reflect.Float32:
			*(*uint32)(at) = uint32(*x.NextScalar())
		default:
			*(*int64)(at) = *x.NextScalar()
		}
	}
}

// TakeValue reads words into a new variable.
func (x *Exchange) TakeValue(s *Shape) reflect.Value {
	if s.Boxed {
		return Copy(reflect.NewAt(s.Type, *x.NextPointer()).Elem())
	}
	v := reflect.New(s.Type)
	x.Take(s, v.UnsafePointer())
	return v.Elem()
}

// CopyFrom puts the next values of another exchange.
func (x *Exchange) CopyFrom(from *Exchange, shapes []*Shape) {
	for _, s := range shapes {
		for _, w := range s.Words {
			if w.IsPointer() {
				*x.NextPointer() = *from.NextPointer()
			} else {
				*x.NextScalar() = *from.NextScalar()
			}
		}
	}
}

// CountWords returns the numbers of scalars and of pointers in values of the shapes.
func CountWords(shapes ...*Shape) (scalars, pointers int) {
	for _, s := range shapes {
		for _, w := range s.Words {
			if w.IsPointer() {
				pointers++
			} else {
				scalars++
			}
		}
	}
	return scalars, pointers
}
