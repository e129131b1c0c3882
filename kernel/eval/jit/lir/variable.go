package lir

import "slices"

// A Variable is assigned in several places. It makes the phis that carry it between
// them, after Braun and others, "Simple and efficient construction of static single assignment
// form" (2013). All edges must be in place, and all assignments made, before it is read.
type Variable struct {
	f              *Func
	t              Type
	atStart, atEnd map[*Block]*Value
}

// NewVariable returns a variable that is zero until it is assigned.
func (f *Func) NewVariable(t Type) *Variable {
	return &Variable{f, t, map[*Block]*Value{}, map[*Block]*Value{}}
}

// Assign gives the variable the value that it has at the end of a block.
func (x *Variable) Assign(b *Block, v *Value) { x.atEnd[b] = v }

// AtEnd returns its value at the end of a block.
func (x *Variable) AtEnd(b *Block) *Value {
	if v := x.atEnd[b]; v != nil {
		return v
	}
	return x.AtStart(b)
}

// AtStart returns its value at the start of a block.
func (x *Variable) AtStart(b *Block) *Value {
	switch {
	case x.atStart[b] != nil:
	case len(b.Preds) == 0:
		x.atStart[b] = x.f.Const(x.t, 0)
	case len(b.Preds) == 1:
		x.atStart[b] = x.AtEnd(b.Preds[0])
	default:
		phi := x.f.NewPhi(b, x.t)
		x.atStart[b] = phi
		for _, pred := range b.Preds {
			phi.Args = append(phi.Args, x.AtEnd(pred))
		}
	}
	return x.atStart[b]
}

// A Copy maps blocks and their values to copies of them.
type Copy struct {
	f      *Func
	Blocks map[*Block]*Block
	values map[*Value]*Value
}

// Of returns the copy of a value. One from outside the blocks stands for itself.
func (c Copy) Of(v *Value) *Value {
	if v.Op.IsFixed() {
		return c.f.intern(*v)
	} else if copied := c.values[v]; copied != nil {
		return copied
	}
	return v
}

// All returns the copies of values.
func (c Copy) All(values []*Value) []*Value {
	copies := make([]*Value, len(values))
	for i, v := range values {
		copies[i] = c.Of(v)
	}
	return copies
}

// Copy adds copies of blocks, which may be those of another function if no edge leaves them.
// Edges into them are left out. Edges out of them lead to the same targets.
func (f *Func) Copy(blocks []*Block) Copy {
	c := Copy{f, make(map[*Block]*Block, len(blocks)), make(map[*Value]*Value, Size(blocks))}
	for _, b := range blocks {
		copied := f.NewBlock()
		c.Blocks[b], copied.Cold = copied, b.Cold
		for _, phi := range b.Phis {
			c.values[phi] = f.NewPhi(copied, phi.Type)
			c.values[phi].Range = phi.Range
		}
		for _, v := range b.Values {
			c.values[v] = f.newValue(*v, copied)
			copied.Values = append(copied.Values, c.values[v])
		}
	}
	for _, b := range blocks {
		for _, v := range c.Blocks[b].Values {
			v.Args = c.All(v.Args)
		}
		for _, succ := range b.Succs {
			to := c.Blocks[succ]
			if to == nil {
				to = succ
			}
			Link(c.Blocks[b], to, c.All(succ.Incoming(b))...)
		}
	}
	return c
}

// Reachable lists a block and then those that can be reached from it.
func Reachable(from *Block) []*Block {
	blocks, seen := []*Block{from}, map[*Block]bool{from: true}
	for i := 0; i < len(blocks); i++ {
		for _, succ := range blocks[i].Succs {
			if !seen[succ] {
				seen[succ], blocks = true, append(blocks, succ)
			}
		}
	}
	return slices.Clip(blocks)
}
