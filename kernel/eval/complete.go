package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Completion offers Candidates to replace the text from Start to the cursor.
type Completion struct {
	Start      int
	Candidates []Symbol
}

// Complete returns what could be written at a byte offset of code, which need
// not be finished. It runs nothing and changes nothing. An error is a fault of
// the kernel.
func (s *Session) Complete(code string, cursor int) (c Completion, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer catchInternal(&err)
	cursor = min(max(cursor, 0), len(code))
	if start, ok := importPathStart(code[:cursor]); ok {
		return Completion{start, s.importPaths(code[start:cursor])}, nil
	}
	start, end := wordAt(code, cursor)
	p := s.probe(code[:start], placeholder, code[end:])
	if p == nil {
		return Completion{Start: cursor}, nil
	}
	// Case matters, unless that leaves nothing.
	prefix := code[start:cursor]
	found := p.candidates(prefix)
	exact := slices.DeleteFunc(slices.Clone(found), func(c Symbol) bool { return !strings.HasPrefix(c.Name, prefix) })
	if len(exact) > 0 {
		found = exact
	}
	return Completion{start, found}, nil
}

// importPathStart returns where the path of an import begins, if code ends in one.
func importPathStart(code string) (start int, ok bool) {
	lexemes := lex(code + placeholder) // which joins a string that is open
	at := slices.IndexFunc(lexemes, func(l lexeme) bool { return l.token == token.STRING && l.offset+len(l.text) > len(code) })
	if at < 0 {
		return 0, false
	}
	for _, l := range slices.Backward(lexemes[:at]) {
		switch l.token {
		case token.IMPORT:
			return lexemes[at].offset + 1, true
		case token.SEMICOLON:
			if l.depth == 0 {
				return 0, false
			}
		case token.STRING, token.IDENT, token.PERIOD, token.LPAREN:
		default:
			return 0, false
		}
	}
	return 0, false
}

// importPaths returns the paths that begin with prefix or, if there are none,
// those with a later element that does.
func (s *Session) importPaths(prefix string) []Symbol {
	var first, later []Symbol
	for _, path := range s.library.Paths() {
		if strings.HasPrefix(path, prefix) {
			first = append(first, Symbol{Name: path, Kind: PackageSymbol})
		} else if strings.Contains(path, "/"+prefix) {
			later = append(later, Symbol{Name: path, Kind: PackageSymbol})
		}
	}
	if first == nil {
		return later
	}
	return first
}

// An offer collects the symbols that begin with a prefix, in either case. The
// first of a name hides the later ones.
type offer struct {
	prefix  string
	taken   map[string]bool
	symbols []Symbol
}

func (o *offer) wants(name string) bool {
	return name != "_" && !o.taken[name] && strings.HasPrefix(strings.ToLower(name), strings.ToLower(o.prefix))
}

func (o *offer) add(symbols ...Symbol) {
	for _, symbol := range symbols {
		if o.wants(symbol.Name) {
			o.taken[symbol.Name], o.symbols = true, append(o.symbols, symbol)
		}
	}
}

func (o *offer) addObjects(objects []types.Object) {
	for _, obj := range objects {
		if o.wants(obj.Name()) {
			o.add(symbolOf(obj))
		}
	}
}

func (p *probe) candidates(prefix string) []Symbol {
	o := &offer{prefix: prefix, taken: map[string]bool{}}
	if selector := p.selector(); selector != nil {
		o.addObjects(p.selectable(selector.X))
		return o.symbols
	}
	keys, onlyKeys := p.keys()
	if o.addObjects(keys); !onlyKeys && (prefix != "" || len(keys) == 0) {
		p.offerScope(o)
	}
	return o.symbols
}

// selectable returns the members of x by Go's rules for embedding, sorted.
func (p *probe) selectable(x ast.Expr) (objects []types.Object) {
	operand, isOperand := p.info.Types[x]
	for _, obj := range p.members(x) {
		if isOperand {
			obj, _, _ = types.LookupFieldOrMethod(operand.Type, operand.Addressable(), obj.Pkg(), obj.Name())
		}
		if _, isVar := obj.(*types.Var); obj != nil && (!isVar || !operand.IsType()) {
			objects = append(objects, obj)
		}
	}
	slices.SortStableFunc(objects, func(a, b types.Object) int { return strings.Compare(a.Name(), b.Name()) })
	return objects
}

// keys returns the fields that a struct literal has yet to set, if the name is
// where a key can be. It reports whether nothing but a key can be there.
func (p *probe) keys() (fields []types.Object, only bool) {
	parent := p.path[1]
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == p.name {
		parent = p.path[2]
	}
	literal, ok := parent.(*ast.CompositeLit)
	if !ok || literal.Type == p.name || p.info.TypeOf(literal) == nil {
		return nil, false
	}
	t := p.info.TypeOf(literal).Underlying()
	if pointer, ok := t.(*types.Pointer); ok { // as in []*T{{...}}
		t = pointer.Elem().Underlying()
	}
	structure, ok := t.(*types.Struct)
	if !ok {
		return nil, false
	}
	set := map[string]bool{}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			set[types.ExprString(pair.Key)] = true
		} else if element != p.name {
			return nil, false
		}
	}
	for f := range structure.Fields() {
		if !set[f.Name()] && isVisible(f) {
			fields = append(fields, f)
		}
	}
	return fields, len(set) > 0
}

// offerScope offers the names that need no qualifier, the nearest first.
func (p *probe) offerScope(o *offer) {
	o.addObjects(p.locals(p.path, p.name.Pos()))
	o.add(p.session.symbols(p.scope, slices.DeleteFunc(p.scope.all(), func(name string) bool { return !o.wants(name) }))...)
	for _, spec := range p.cell.imports {
		if spec.Name != nil && spec.Name.Name == "." {
			path, _ := strconv.Unquote(spec.Path.Value)
			o.addObjects(exported(p.packageName(".", path).Imported()))
		}
	}
	preloaded := p.session.library.Preloaded
	for _, name := range slices.Sorted(maps.Keys(preloaded)) {
		o.add(Symbol{Name: name, Kind: PackageSymbol, Type: strconv.Quote(preloaded[name])})
	}
	for _, name := range types.Universe.Names() {
		o.add(symbolOf(types.Universe.Lookup(name)))
	}
	for t := token.BREAK; t.IsKeyword() && o.prefix != ""; t++ {
		o.add(Symbol{Name: t.String(), Kind: KeywordSymbol})
	}
}
