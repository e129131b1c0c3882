package native

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
)

func (t *translator) compareStrings(op token.Token, x, y words) lir.Test {
	compare := func() words { return t.callHelper(strings.Compare, "", lir.Reads, slices.Concat(x, y)...) }
	if op != token.EQL && op != token.NEQ {
		return ordered(op, false, compare()[0], t.Int(0))
	}
	if x[1].IsConst(0) || y[1].IsConst(0) {
		return ordered(op, false, x[1], y[1])
	}
	sameLength := t.NewBlock()
	t.Require(ordered(token.NEQ, false, x[1], y[1]), sameLength)
	return ordered(op, false, t.Merge(words{t.Int(1)}, sameLength, compare)[0], t.Int(0))
}

// offsetShape is that of the state of a range over a string: the offset of the next rune.
var offsetShape = machine.ShapeOf(reflect.TypeFor[int]())

func (t *translator) rangeOverString(i *ssa.Range) (words, bool) {
	if !ir.IsKind(i.X.Type(), types.IsString) {
		return nil, false
	}
	return words{allocate(t.Builder, offsetShape)}, true
}

// nextRune yields whether there is one, its offset and the rune.
func (t *translator) nextRune(i *ssa.Next) (words, bool) {
	if !i.IsString {
		return nil, false
	}
	s, state := t.words(i.Iter.(*ssa.Range).X), lir.Addr{Base: t.word(i.Iter)}
	offset, ended := load(t.Builder, state, offsetShape, classOf)[0], t.NewBlock()
	more := lir.Test{Cond: lir.Lt, X: offset, Y: s[1]}
	t.Require(more, ended)
	t.require(more, failNil) // It cannot fail, but the vectoriser takes a load that no check precedes for safe.
	first := t.Load(lir.Int, t.Element(lir.Addr{Base: s[0]}, offset, 1), lir.U8, lir.Frozen)
	decoded := t.Unless([]lir.Test{{Cond: lir.Lt, X: first, Y: t.Int(utf8.RuneSelf)}}, words{first, t.Int(1)}, func() words {
		return t.callHelper(decodeRune, "", lir.Nothing, s[0], s[1], offset)
	})
	store(t.Builder, state, offsetShape, classOf, words{t.Op(lir.Add, offset, decoded[1])})
	r := t.Merge(decoded[:1], ended, func() words { return words{t.Int(0)} })
	return words{t.Set(more), offset, r[0]}, true
}

func decodeRune(s string, offset int) (r rune, size int) { return utf8.DecodeRuneInString(s[offset:]) }
