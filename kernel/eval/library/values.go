package library

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
)

func (l *Library) bindings(path string) Symbols {
	symbols, ok := l.symbols[path]
	if load := l.Packages[path]; !ok && load != nil {
		symbols = load()
		l.symbols[path] = symbols
	}
	return symbols
}

// Value returns a compiled function, or the address of a compiled variable. The
// result is the zero Value if there is no binding of the type that obj has.
func (l *Library) Value(obj types.Object) reflect.Value {
	if l.Differs(obj) {
		return reflect.Value{}
	}
	return reflect.ValueOf(l.bindings(obj.Pkg().Path())[obj.Name()])
}

// Differs reports whether a compiled function, variable or method has another
// type in the running program than in the type data, or is missing from it.
func (l *Library) Differs(obj types.Object) bool { return l.differing[obj] }

// Instance returns a generic function's instance for a type argument.
func (l *Library) Instance(obj types.Object, argument reflect.Type) reflect.Value {
	instances, _ := l.bindings(obj.Pkg().Path())[obj.Name()].(Instances)
	return reflect.ValueOf(instances[argument])
}

// Type returns a compiled named type. The result is nil if the running program
// has none that fits the type data.
func (l *Library) Type(obj *types.TypeName) reflect.Type { return l.hosts[obj] }

// withValue returns the constant c with the value that its binding has.
func withValue(c *types.Const, binding any) *types.Const {
	value := c.Val()
	switch v := reflect.ValueOf(binding); {
	case v.CanInt():
		value = constant.MakeInt64(v.Int())
	case v.CanUint():
		value = constant.MakeUint64(v.Uint())
	case v.CanFloat():
		value = constant.MakeFloat64(v.Float())
	case v.Kind() == reflect.String:
		value = constant.MakeString(v.String())
	case v.Kind() == reflect.Bool:
		value = constant.MakeBool(v.Bool())
	}
	if constant.Compare(value, token.EQL, c.Val()) {
		return c
	}
	return types.NewConst(token.NoPos, c.Pkg(), c.Name(), c.Type(), value)
}
