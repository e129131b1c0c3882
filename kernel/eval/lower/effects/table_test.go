package effects_test

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/lower/effects"
	"metrolab/kernel/symbols"
)

// split returns the import path that begins a name in the tables, and the rest.
func split(name string) (path, rest string) {
	dot := strings.LastIndexByte(name, '/') + 1
	dot += strings.IndexByte(name[dot:], '.')
	return name[:dot], name[dot+1:]
}

// matching returns the functions and methods that a name in the table stands for.
func matching(t *testing.T, l *library.Library, name string) (found []*types.Func) {
	path, rest := split(name)
	pkg, err := l.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	first, method, isMethod := strings.Cut(rest, ".")
	for _, declared := range pkg.Scope().Names() {
		if declared != first && (first != "*" || !token.IsExported(declared)) {
			continue
		}
		obj := pkg.Scope().Lookup(declared)
		if _, isType := obj.(*types.TypeName); isMethod && isType && !types.IsInterface(obj.Type()) {
			obj, _, _ = types.LookupFieldOrMethod(obj.Type(), true, pkg, method)
		} else if isMethod {
			continue
		}
		if f, ok := obj.(*types.Func); ok {
			found = append(found, f)
		}
	}
	return found
}

func function(f *types.Func) *ssa.Function {
	return ssa.NewProgram(token.NewFileSet(), 0).CreatePackage(f.Pkg(), nil, nil, false).Prog.FuncValue(f)
}

// A misspelt name would only cost speed, so nothing else would show it.
func TestEveryNameExists(t *testing.T) {
	l := library.New(symbols.Catalog())
	functions, typeNames := effects.Names()
	for _, name := range functions {
		if len(matching(t, l, name)) == 0 {
			t.Errorf("cells have no function %s", name)
		}
	}
	for _, name := range typeNames {
		path, rest := split(name)
		if pkg, err := l.Import(path); err != nil || pkg.Scope().Lookup(rest) == nil {
			t.Errorf("cells have no type %s", name)
		}
	}
}

func TestReadsOnly(t *testing.T) {
	l := library.New(symbols.Catalog())
	for want, names := range map[bool]string{
		true: `math.Exp math/bits.Mul64 strings.Index sort.SearchInts ~/floats.Dot ~/stat.Mean ~/mat.Dense.At ~/mat.Dense.RawRowView
			~/stat/distuv.Normal.LogProb ~/stat/distmv.Normal.LogProb metrolab/metro.Chain.Len`,
		false: `os.Getpid fmt.Sprint sort.Search sort.Ints strings.Map strconv.AppendInt math/rand/v2.Float64 math/rand/v2.Rand.Float64
			~/floats.Count ~/floats.Scale ~/mat.Dot ~/mat.Dense.Set ~/mat.Transpose.At ~/stat.Histogram ~/interp.Function.Predict
			~/stat/distuv.Normal.Rand ~/stat/distuv.Normal.Fit ~/stat/distuv.Normal.Score ~/stat/distmv.Normal.Mean metrolab/metro.Target.LogAt`,
	} {
		for name := range strings.FieldsSeq(strings.ReplaceAll(names, "~", "gonum.org/v1/gonum")) {
			if got := effects.ReadsOnly(function(matching(t, l, name)[0])); got != want {
				t.Errorf("ReadsOnly(%s) is %t", name, got)
			}
		}
	}
}

// The functions that are bound as values must be known by their own names, and not by those of
// what they inline.
func TestSymbolsOfFuncValues(t *testing.T) {
	for _, path := range []string{"math", "math/bits", "math/cmplx", "math/rand/v2", "strings", "gonum.org/v1/gonum/floats"} {
		for name, binding := range symbols.Catalog().Packages[path]() {
			if f := reflect.ValueOf(binding); f.Kind() == reflect.Func && effects.Symbol(f) != path+"."+name {
				t.Errorf("%s.%s has the symbol %q", path, name, effects.Symbol(f))
			}
		}
	}
}

// This checks the table against the functions of slices of numbers, by calling them.
func TestReadersLeaveTheirArguments(t *testing.T) {
	l, returned := library.New(symbols.Catalog()), 0
	functions, _ := effects.Names()
	for _, name := range functions {
		for _, obj := range matching(t, l, name) {
			if obj.Signature().Recv() != nil || !effects.ReadsOnly(function(obj)) {
				continue
			}
			f := l.Value(obj)
			if !slices.Contains(slices.Collect(f.Type().Ins()), reflect.TypeFor[[]float64]()) {
				continue
			}
			for _, given := range [][]float64{{0.125, 0.25, 0.625}, {0.625, 0.125, 0.25}} {
				data := slices.Clone(given)
				if callWith(f, data) {
					returned++
				}
				if !slices.Equal(data, given) {
					t.Errorf("%s changes %v to %v", name, given, data)
				}
			}
		}
	}
	if returned < 100 {
		t.Errorf("only %d calls returned", returned)
	}
}

// callWith passes data for each []float64 and 1 for each number, and reports whether f returned.
func callWith(f reflect.Value, data []float64) (returned bool) {
	defer func() { returned = recover() == nil }()
	var args []reflect.Value
	for in := range f.Type().Ins() {
		switch arg := reflect.Zero(in); {
		case in == reflect.TypeOf(data):
			args = append(args, reflect.ValueOf(data))
		case arg.CanInt() || arg.CanFloat():
			args = append(args, reflect.ValueOf(1).Convert(in))
		default:
			args = append(args, arg)
		}
	}
	f.Call(args)
	return true
}
