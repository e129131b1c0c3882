package flat

import (
	"fmt"
	"io"
	"reflect"
	"sync"

	"github.com/traefik/yaegi/interp"

	"metrolab/kernel/eval/machine"
)

// A flatFunc is a function F in flat Go, with the package h that it imports and
// the values of its globals C0, C1 and so on.
type flatFunc struct {
	source    string
	symbols   map[string]reflect.Value
	constants []reflect.Value
}

// body returns the function, which yaegi compiles when it is first called.
// An interpreter for each function means that none is ever changed while it
// runs, and that each is collected with its function.
func (f *flatFunc) body() func(*machine.Frame, values) values {
	load := sync.OnceValues(f.load)
	return func(fr *machine.Frame, args values) values {
		function, err := load()
		if err != nil {
			fr.Thread.Fatal(fmt.Errorf("internal error: yaegi rejects the kernel's translation of this code: %w\n%s", err, f.source))
		}
		return machine.Invoke(function, append(append(make(values, 0, 1+len(args)), reflect.ValueOf(fr)), args...))
	}
}

func (f *flatFunc) load() (function reflect.Value, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	// yaegi writes a line about each panic that passes through it.
	yaegi := interp.New(interp.Options{Stderr: io.Discard})
	if err := yaegi.Use(interp.Exports{"h/h": f.symbols}); err != nil {
		return function, err
	}
	if _, err := yaegi.Eval(f.source); err != nil {
		return function, err
	}
	symbols := yaegi.Symbols("main")["main"]
	for i, c := range f.constants {
		symbols[fmt.Sprint("C", i)].Set(c)
	}
	return symbols["F"], nil
}
