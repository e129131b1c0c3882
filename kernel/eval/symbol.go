package eval

import (
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A SymbolKind says what a name stands for.
type SymbolKind string

// The kinds of Symbol.
const (
	PackageSymbol  SymbolKind = "package"
	ConstantSymbol SymbolKind = "constant"
	TypeSymbol     SymbolKind = "type"
	VariableSymbol SymbolKind = "variable"
	FunctionSymbol SymbolKind = "function"
	MethodSymbol   SymbolKind = "method"
	FieldSymbol    SymbolKind = "field"
	KeywordSymbol  SymbolKind = "keyword"
)

var symbolKinds = map[kind]SymbolKind{
	importKind: PackageSymbol, constKind: ConstantSymbol, typeKind: TypeSymbol, varKind: VariableSymbol, funcKind: FunctionSymbol,
}

// A Symbol is a name with a short description.
type Symbol struct {
	Name string
	Kind SymbolKind
	// Type is the type of a value, what a type is made of, or a package's path.
	Type string
	// Cell is the label of the cell that declares a name of the notebook.
	Cell string
}

// Symbols returns the names that the notebook has declared, sorted. An error is
// a fault of the kernel.
func (s *Session) Symbols() (symbols []Symbol, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer catchInternal(&err)
	return s.symbols(s.names, s.names.all()), nil
}

func (s *Session) symbols(in *scope, names []string) (symbols []Symbol) {
	slices.Sort(names)
	c := s.resolve(in, names)
	for _, name := range slices.Compact(names) {
		d := in.lookup(name)
		symbol := Symbol{Name: name, Kind: symbolKinds[d.kind], Cell: d.cell.source.Label}
		switch obj := c.pkg.Scope().Lookup(name); {
		case d.kind == importKind:
			symbol.Type = strconv.Quote(d.path)
		case obj == nil:
			symbol.Type = "(does not compile)"
		case c.outdated[d]:
			symbol.Type = typeText(obj.Type()) + " (an earlier definition)"
		default:
			symbol.Type = symbolOf(obj).Type
		}
		symbols = append(symbols, symbol)
	}
	return symbols
}

func symbolOf(obj types.Object) Symbol {
	symbol := Symbol{Name: obj.Name(), Kind: ConstantSymbol, Type: typeText(obj.Type())}
	switch obj := obj.(type) {
	case *types.Var:
		if symbol.Kind = VariableSymbol; obj.IsField() {
			symbol.Kind = FieldSymbol
		}
	case *types.Func:
		if symbol.Kind = FunctionSymbol; obj.Signature().Recv() != nil {
			symbol.Kind = MethodSymbol
		}
	case *types.Builtin:
		symbol.Kind, symbol.Type = FunctionSymbol, "func"+builtinSignatures[obj.Name()]
	case *types.TypeName:
		symbol.Kind = TypeSymbol
		symbol.Type, _, _ = strings.Cut(typeText(obj.Type().Underlying()), "{")
	}
	return symbol
}

// qualify names packages as a cell would.
func qualify(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return ""
	}
	return pkg.Name()
}

func typeText(t types.Type) string { return types.TypeString(t, qualify) }

// builtinSignatures has what go/types cannot tell, as package builtin puts it.
var builtinSignatures = map[string]string{
	"append":  "(slice []T, elems ...T) []T",
	"cap":     "(v T) int",
	"clear":   "(sliceOrMap T)",
	"close":   "(c chan<- T)",
	"complex": "(r, i Float) Complex",
	"copy":    "(dst, src []T) int",
	"delete":  "(m map[K]V, key K)",
	"imag":    "(c Complex) Float",
	"len":     "(v T) int",
	"make":    "(T, size ...int) T",
	"max":     "(x T, y ...T) T",
	"min":     "(x T, y ...T) T",
	"new":     "(typeOrValue T) *T",
	"panic":   "(v any)",
	"print":   "(args ...T)",
	"println": "(args ...T)",
	"real":    "(c Complex) Float",
	"recover": "() any",
}
