package lir

import (
	"fmt"
	"strings"
)

var (
	typeNames = strings.Fields("void int ptr f32 f64 ints floats")
	condNames = strings.Fields("== != < !< <= !<= <u !<u <=u !<=u")
	opNames   = strings.Fields(`const arg local add sub mul div divu rem remu mulhigh mulhighu and or xor shl shru shr addbits
		extend min sqrt round fma convert bits set select blend splat pack lane signs math address
		param phi load store new check call result jump if return trap`)
)

func (t Type) String() string { return typeNames[t] }
func (op Op) String() string  { return opNames[op] }

// Name returns how a dump refers to the value.
func (v *Value) Name() string {
	switch {
	case v.Op == Const && (v.Type == F64 || v.Type == Floats):
		return fmt.Sprint(v.Float())
	case v.Op == Const && v.Type == Int:
		return fmt.Sprint(v.Int)
	case v.Op.IsFixed():
		return fmt.Sprintf("%v(%#x)", v.Op, v.Int)
	}
	return fmt.Sprint("v", v.ID)
}

func (v *Value) String() string {
	var text strings.Builder
	if v.Type != Void {
		fmt.Fprintf(&text, "%s %v = ", v.Name(), v.Type)
	}
	text.WriteString(v.Op.String())
	for i, x := range v.Args {
		if text.WriteString(" " + x.Name()); i == 0 && (v.Op == Set || v.Op == Select || v.Op == Check || v.Op == If) {
			text.WriteString(" " + condNames[v.Cond])
		}
	}
	if v.Scale > 1 {
		fmt.Fprintf(&text, " *%d", v.Scale)
	}
	if v.Int != 0 {
		fmt.Fprintf(&text, " %+d", v.Int)
	}
	return text.String()
}

// String returns a dump of the function.
func (f *Func) String() string {
	var text strings.Builder
	names := func(blocks []*Block) (all string) {
		for _, b := range blocks {
			all += fmt.Sprint(" b", b.ID)
		}
		return all
	}
	for _, b := range f.Blocks {
		fmt.Fprintf(&text, "b%d: from%s, to%s", b.ID, names(b.Preds), names(b.Succs))
		if b.Cold {
			text.WriteString(", cold")
		}
		for v := range Values([]*Block{b}) {
			fmt.Fprintf(&text, "\n\t%v", v)
		}
		text.WriteString("\n")
	}
	return text.String()
}
