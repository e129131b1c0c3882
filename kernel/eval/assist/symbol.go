package assist

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/query"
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
func Symbols(s Session) (all []Symbol, err error) {
	err = s.View(func(v eval.View) { all = declaredSymbols(v, v.Names()) })
	return all, err
}

var symbolKinds = map[token.Token]SymbolKind{
	token.IMPORT: PackageSymbol, token.CONST: ConstantSymbol, token.TYPE: TypeSymbol, token.VAR: VariableSymbol, token.FUNC: FunctionSymbol,
}

func declaredSymbols(v eval.View, names []string) (all []Symbol) {
	for _, d := range v.Resolve(names...) {
		symbol := Symbol{Name: d.Name, Kind: symbolKinds[d.Keyword], Cell: d.Site.Source.Label}
		switch {
		case d.Keyword == token.IMPORT:
			symbol.Type = strconv.Quote(d.Path)
		case d.Object == nil:
			symbol.Type = "(does not compile)"
		case d.Outdated:
			symbol.Type = query.TypeString(d.Object.Type()) + " (an earlier definition)"
		default:
			symbol.Type = symbolOf(d.Object).Type
		}
		all = append(all, symbol)
	}
	return all
}

func symbolOf(obj types.Object) Symbol {
	symbol := Symbol{Name: obj.Name(), Kind: ConstantSymbol, Type: query.TypeString(obj.Type())}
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
		symbol.Type, _, _ = strings.Cut(query.TypeString(obj.Type().Underlying()), "{")
	}
	return symbol
}
