package node

import (
	"go/token"
	"unsafe"
)

// A Product is the product of two float64 registers. Formulas are full of them,
// and one that is computed inside its user saves a call.
type Product struct{ A, B uintptr }

// The conversion keeps the multiplication from being fused with what follows.
func (m Product) of(p P) float64 {
	return float64(*(*float64)(unsafe.Add(p, m.A)) * *(*float64)(unsafe.Add(p, m.B)))
}

// Before returns m op y, where op is +, -, * or /.
func (m Product) Before(op token.Token, y Operand) Expr {
	b, g := split[float64](y)
	switch op {
	case token.ADD:
		return func(p P) float64 { return get(p, b, g) + m.of(p) }
	case token.SUB:
		return func(p P) float64 { v := get(p, b, g); return m.of(p) - v }
	case token.MUL:
		return func(p P) float64 { return get(p, b, g) * m.of(p) }
	case token.QUO:
		return func(p P) float64 { v := get(p, b, g); return m.of(p) / v }
	}
	return nil
}

// After returns x op m, where op is +, -, * or /.
func (m Product) After(op token.Token, x Operand) Expr {
	a, f := split[float64](x)
	switch op {
	case token.ADD, token.MUL:
		return m.Before(op, x)
	case token.SUB:
		return func(p P) float64 { return get(p, a, f) - m.of(p) }
	case token.QUO:
		return func(p P) float64 { return get(p, a, f) / m.of(p) }
	}
	return nil
}
