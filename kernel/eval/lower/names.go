package lower

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/library"
)

// CellSpan is the room that each cell has among positions. A cell begins at a
// multiple of it, so a position modulo CellSpan is the same in every run.
const CellSpan = 1 << 24

// Key returns a string that is equal for two types exactly when they are the
// same, even if different checks made them. A type that is declared again with
// the same definition is the same type.
func Key(t types.Type) string { return new(namer).key(t) }

// Key is like the function Key, but tells apart the local types of different
// instances of a generic function.
func (p *Program) Key(t types.Type) string { return p.namer.key(t) }

// A namer spells types as package reflect does.
type namer struct {
	instance *ssa.Function
	// outer holds, for a type declared in a generic function, the function's
	// type arguments. The declaring instance is always the first to meet it.
	outer map[*types.TypeName][]types.Type
}

func (n *namer) enter(fn *ssa.Function) {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	n.instance = fn
}

// typeString returns t as %T prints it.
func (p *Program) typeString(t types.Type) string {
	s := speller{namer: &p.namer, library: p.Library}
	s.spell(t, false)
	return s.String()
}

func (n *namer) key(t types.Type) string {
	s := speller{namer: n, exact: true, seen: map[string]bool{}}
	s.spell(t, true)
	if len(s.reached) == 0 {
		return s.String()
	}
	for i := 0; i < len(s.reached); i++ {
		s.WriteString(";")
		s.spell(s.reached[i].Underlying(), true)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(s.String())))
}

type speller struct {
	strings.Builder
	*namer
	library *library.Library // nil for a key
	exact   bool
	reached []*types.Named // erased types, whose definitions are part of a key
	seen    map[string]bool
}

func (s *speller) spell(t types.Type, paths bool) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		s.WriteString(types.Typ[types.Default(t).(*types.Basic).Kind()].String())
	case *types.Named:
		s.named(t, paths)
	case *types.Pointer:
		s.prefixed("*", t.Elem(), paths)
	case *types.Slice:
		s.prefixed("[]", t.Elem(), paths)
	case *types.Array:
		s.prefixed(fmt.Sprintf("[%d]", t.Len()), t.Elem(), paths)
	case *types.Map:
		s.prefixed("map[", t.Key(), paths)
		s.prefixed("]", t.Elem(), paths)
	case *types.Chan:
		if inner, ok := types.Unalias(t.Elem()).(*types.Chan); ok && t.Dir() == types.SendRecv && inner.Dir() == types.RecvOnly {
			s.prefixed("chan (", inner, paths)
			s.WriteString(")")
			break
		}
		s.prefixed([...]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()], t.Elem(), paths)
	case *types.Signature:
		s.WriteString("func")
		s.signature(t, paths)
	case *types.Struct:
		s.braces("struct", t.NumFields(), func(i int) {
			if f := t.Field(i); !f.Embedded() {
				s.WriteString(f.Name() + " ")
			} else if s.exact {
				s.WriteString(f.Name() + "=")
			}
			if s.spell(t.Field(i).Type(), paths); t.Tag(i) != "" {
				s.WriteString(" " + strconv.Quote(t.Tag(i)))
			}
		})
	case *types.Interface:
		s.braces("interface", t.NumMethods(), func(i int) {
			m := t.Method(i)
			if !m.Exported() {
				s.WriteString(m.Pkg().Name() + ".")
			}
			s.WriteString(m.Name())
			s.signature(m.Signature(), paths)
		})
	default:
		s.WriteString(t.String())
	}
}

func (s *speller) prefixed(prefix string, t types.Type, paths bool) {
	s.WriteString(prefix)
	s.spell(t, paths)
}

func (s *speller) list(n int, separator string, item func(int)) {
	for i := range n {
		if i > 0 {
			s.WriteString(separator)
		}
		item(i)
	}
}

func (s *speller) braces(keyword string, n int, item func(int)) {
	if n == 0 {
		s.WriteString(keyword + " {}")
		return
	}
	s.WriteString(keyword + " { ")
	s.list(n, "; ", item)
	s.WriteString(" }")
}

func (s *speller) signature(t *types.Signature, paths bool) {
	params, results := t.Params(), t.Results()
	s.WriteString("(")
	s.list(params.Len(), ", ", func(i int) {
		if t.Variadic() && i == params.Len()-1 {
			s.prefixed("...", params.At(i).Type().Underlying().(*types.Slice).Elem(), paths)
		} else {
			s.spell(params.At(i).Type(), paths)
		}
	})
	s.WriteString(")")
	if results.Len() == 1 {
		s.prefixed(" ", results.At(0).Type(), paths)
	} else if results.Len() > 1 {
		s.WriteString(" (")
		s.list(results.Len(), ", ", func(i int) { s.spell(results.At(i).Type(), paths) })
		s.WriteString(")")
	}
}

func (s *speller) named(t *types.Named, paths bool) {
	obj, start := t.Obj(), s.Len()
	if s.library != nil && s.library.Type(obj) != nil { // It may have moved since the type data was written.
		if host := s.library.Type(obj); paths && host.PkgPath() != "" {
			s.WriteString(host.PkgPath() + "." + host.Name())
		} else {
			s.WriteString(host.String())
		}
		return
	}
	if pkg := obj.Pkg(); pkg != nil && paths {
		s.WriteString(pkg.Path() + ".")
	} else if pkg != nil {
		s.WriteString(pkg.Name() + ".")
	}
	s.WriteString(obj.Name())
	var outer []types.Type
	if obj.Pkg() != nil && obj.Parent() != obj.Pkg().Scope() && obj.Pkg().Path() == CellPath {
		if outer = s.outerArguments(obj); s.exact {
			fmt.Fprintf(s, "@%d", obj.Pos()%token.Pos(CellSpan))
		}
	}
	if own := t.TypeArgs(); len(outer)+own.Len() > 0 {
		s.WriteString("[")
		s.list(len(outer), ",", func(i int) { s.spell(outer[i], true) })
		if len(outer) > 0 && own.Len() > 0 {
			s.WriteString(";")
		}
		s.list(own.Len(), ",", func(i int) { s.spell(own.At(i), true) })
		s.WriteString("]")
	}
	if !s.exact || !erased(t) {
		return
	}
	// One type may be reached in an old and a new definition.
	if id := fmt.Sprintf("%p %s", obj.Pkg(), s.String()[start:]); !s.seen[id] {
		s.seen[id] = true
		s.reached = append(s.reached, t)
	}
}

func (n *namer) outerArguments(obj *types.TypeName) []types.Type {
	arguments, ok := n.outer[obj]
	if !ok && n.instance != nil {
		if syntax := n.instance.Syntax(); syntax != nil && syntax.Pos() <= obj.Pos() && obj.Pos() < syntax.End() {
			arguments = n.instance.TypeArgs()
		}
		if n.outer == nil {
			n.outer = map[*types.TypeName][]types.Type{}
		}
		n.outer[obj] = arguments
	}
	return arguments
}

// erased reports whether a named type has no compiled counterpart.
func erased(t *types.Named) bool {
	pkg := t.Obj().Pkg()
	return pkg != nil && (pkg.Path() == CellPath || pkg.Path() == "$ssa") || t.TypeArgs().Len() > 0
}
