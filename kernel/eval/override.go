package eval

import (
	"encoding/csv"
	"fmt"
	"go/types"
	"math"
	"math/big"
	"math/cmplx"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Override returns Go that gives a new value to a variable or a constant which
// the labelled cell has declared. The text is read as a value of that name's
// type, and the code spells the value afresh, so text is never run.
func (s *Session) Override(label, name, text string) (code string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer catchInternal(&err)
	offered := slices.DeleteFunc(s.names.all(), func(name string) bool {
		d := s.names.lookup(name)
		return d.cell.source.Label != label || d.kind != varKind && d.kind != constKind
	})
	if slices.Sort(offered); len(offered) == 0 {
		return "", fmt.Errorf("there is no parameter %q: the cell declares no variable or constant; add one, as in kT := 0.3", name)
	}
	if !slices.Contains(offered, name) {
		return "", fmt.Errorf("there is no parameter %q: the cell declares %s", name, strings.Join(offered, ", "))
	}
	obj := s.resolve(s.names, []string{name}).pkg.Scope().Lookup(name)
	value, err := literal(obj.Type(), text)
	if err != nil {
		return "", fmt.Errorf("the parameter %s has the type %s: %w", name, typeText(obj.Type()), err)
	}
	if _, isVariable := obj.(*types.Var); isVariable {
		return name + " = " + value, nil
	}
	if basic, ok := obj.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
		return "const " + name + " = " + value, nil
	}
	return "const " + name + " " + typeText(obj.Type()) + " = " + value, nil
}

// literal reads text as a value of type t, and spells it in Go.
func literal(t types.Type, text string) (string, error) {
	if types.TypeString(types.Unalias(t), nil) == "time.Duration" {
		d, err := time.ParseDuration(text)
		if err != nil {
			return "", fmt.Errorf("%q is not a duration such as 1m30s", text)
		}
		return fmt.Sprintf("%d /* %v */", d, d), nil
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		return basicLiteral(u, text)
	case *types.Slice:
		return listLiteral(t, u.Elem(), -1, text)
	case *types.Array:
		return listLiteral(t, u.Elem(), int(u.Len()), text)
	}
	return "", errNoLiteral(t)
}

func errNoLiteral(t types.Type) error {
	return fmt.Errorf("a value of %s cannot be given as text; make it from a number, a bool, a string or a list of those", typeText(t))
}

func basicLiteral(t *types.Basic, text string) (string, error) {
	bits := 8 * int(types.SizesFor("gc", runtime.GOARCH).Sizeof(types.Default(t)))
	word := strings.TrimSpace(text)
	switch info := t.Info(); {
	case info&types.IsString != 0:
		return strconv.Quote(text), nil
	case info&types.IsBoolean != 0:
		b, err := strconv.ParseBool(word)
		if err != nil {
			return "", fmt.Errorf("%q is not true or false", text)
		}
		return strconv.FormatBool(b), nil
	case t.Kind() == types.UntypedRune:
		if utf8.RuneCountInString(text) != 1 {
			return "", fmt.Errorf("%q is not one character", text)
		}
		return strconv.QuoteRune([]rune(text)[0]), nil
	case info&types.IsInteger != 0:
		return integerLiteral(word, bits, info&types.IsUnsigned != 0)
	case info&types.IsFloat != 0:
		x, err := strconv.ParseFloat(word, bits)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return "", fmt.Errorf("%q is not a finite number of that type, such as 0.5 or 1e-3", text)
		}
		spelt := strconv.FormatFloat(x, 'g', -1, bits)
		if !strings.ContainsAny(spelt, ".e") {
			spelt += ".0" // or an untyped constant would divide as an integer
		}
		return spelt, nil
	case info&types.IsComplex != 0:
		z, err := strconv.ParseComplex(word, bits)
		if err != nil || cmplx.IsNaN(z) || cmplx.IsInf(z) {
			return "", fmt.Errorf("%q is not a finite complex number such as 1+2i", text)
		}
		return strconv.FormatComplex(z, 'g', -1, 128), nil
	}
	return "", errNoLiteral(t)
}

// integerLiteral takes 1e6 as Go does. Unlike Go it takes 010 for ten, since
// that is how a script pads the numbers of a sweep.
func integerLiteral(text string, bits int, unsigned bool) (string, error) {
	x, ok := new(big.Rat).SetString(text)
	if !ok || !x.IsInt() || strings.Contains(text, "/") {
		return "", fmt.Errorf("%q is not a whole number (if fractions are meant, declare the parameter with a decimal point)", text)
	}
	least, limit := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(bits))
	if !unsigned {
		least.Neg(limit.Rsh(limit, 1))
	}
	if n := x.Num(); n.Cmp(least) < 0 || n.Cmp(limit) >= 0 {
		return "", fmt.Errorf("%q is not between %v and %v", text, least, limit.Sub(limit, big.NewInt(1)))
	}
	return x.Num().String(), nil
}

// listLiteral reads items parted by commas, in square brackets or not. A length
// below zero allows any.
func listLiteral(t, elem types.Type, length int, text string) (string, error) {
	if _, isBasic := elem.Underlying().(*types.Basic); !isBasic {
		return "", errNoLiteral(t)
	}
	inner := strings.TrimSpace(text)
	if strings.HasPrefix(inner, "[") && strings.HasSuffix(inner, "]") {
		inner = strings.TrimSpace(inner[1 : len(inner)-1])
	}
	reader := csv.NewReader(strings.NewReader(inner))
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil {
		return "", fmt.Errorf(`%q is not a list such as 1,2,3 or "a,b",c`, text)
	}
	items := slices.Concat(rows...)
	if length >= 0 && len(items) != length {
		return "", fmt.Errorf("%q has %d items, not %d", text, len(items), length)
	}
	for i, item := range items {
		if items[i], err = literal(elem, item); err != nil {
			return "", err
		}
	}
	return typeText(t) + "{" + strings.Join(items, ", ") + "}", nil
}
