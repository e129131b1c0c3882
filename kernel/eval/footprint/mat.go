package footprint

import (
	"reflect"

	"gonum.org/v1/gonum/mat"
)

const gonum = "gonum.org/v1/gonum/"

// Every matrix counts as dense, since that is what gonum makes of a diagonal or a
// banded one, or of a cell's own type.
var matrices = table{
	"NewDense":                    unlessGiven(2, product(8, 0, 1)),
	"NewCDense":                   unlessGiven(2, product(16, 0, 1)),
	"NewSymDense":                 unlessGiven(1, product(8, 0, 0)),
	"NewTriDense":                 unlessGiven(2, product(8, 0, 0)),
	"NewVecDense NewDiagDense":    unlessGiven(1, product(8, 0)),
	"NewTridiag":                  unlessGiven(2, product(24, 0)),
	"NewDiagonalRect":             unlessGiven(2, func(c Call) float64 { return 8 * min(c.n(0), c.n(1)) }),
	"NewBandDense":                unlessGiven(4, func(c Call) float64 { return 8 * min(c.n(0), c.n(1)+c.n(2)) * (c.n(2) + c.n(3) + 1) }),
	"NewSymBandDense":             unlessGiven(2, band(0)),
	"NewTriBandDense":             unlessGiven(3, band(0)),
	"TriBandDense.ReuseAsTriBand": band(1),

	"Dense.ReuseAs":  product(8, 1, 2),
	"CDense.ReuseAs": product(16, 1, 2),
	"SymDense.ReuseAsSym TriDense.ReuseAsTri": product(8, 1, 1),
	"VecDense.ReuseAsVec":                     product(8, 1),
	"Dense.Grow":                              func(c Call) float64 { return 8 * (c.rows(0) + c.n(1)) * (c.columns(0) + c.n(2)) },
	"CDense.Grow":                             func(c Call) float64 { return 16 * (c.rows(0) + c.n(1)) * (c.columns(0) + c.n(2)) },
	"SymDense.GrowSym":                        func(c Call) float64 { return square(c.rows(0) + c.n(1)) },
	"Dense.Permutation":                       into(0, product(8, 1, 1)),
	"SymDense.SubsetSym":                      into(0, product(8, 2, 2)),

	"DenseCopyOf VecDenseCopyOf Det LogDet Dense.MarshalBinary VecDense.MarshalBinary": dense(1, 0),
	"Dense.CloneFrom VecDense.CloneFromVec":                                            dense(1, 1),
	`Dense.Add Dense.Sub Dense.MulElem Dense.DivElem Dense.RankOne SymDense.AddSym SymDense.SymRankOne
	 SymDense.SymRankK SymDense.RankTwo TriDense.InverseTri TriDense.MulTri
	 VecDense.AddVec VecDense.SubVec VecDense.MulElemVec VecDense.DivElemVec VecDense.AddScaledVec`: into(0, dense(1, 1)),
	"Dense.Scale Dense.Apply SymDense.ScaleSym TriDense.ScaleTri VecDense.ScaleVec": into(0, dense(1, 2)),
	"CDense.Conj":               into(0, dense(2, 1)),
	"Dense.Stack Dense.Augment": into(0, dense(1, 1, 2)),
	"Dense.Mul":                 into(0, func(c Call) float64 { return 8 * c.rows(1) * c.columns(2) }),
	"Dense.Outer":               into(0, func(c Call) float64 { return 8 * c.entries(2) * c.entries(3) }),
	"Dense.Kronecker":           into(0, func(c Call) float64 { return 8 * c.entries(1) * c.entries(2) }),
	"SymDense.SymOuterK":        into(0, func(c Call) float64 { return square(c.rows(2)) }),
	"Dense.Product":             into(0, chainProduct),
	"Dense.Inverse":             dense(2, 1),
	"Dense.Pow SymDense.PowPSD": dense(4, 1),
	"Dense.Exp":                 dense(8, 1), // the powers in a Padé approximant

	// A factorisation counts its factors twice, so that they can also be extracted.
	"LU.Factorize QR.Factorize Cholesky.Factorize PivotedCholesky.Factorize Cholesky.SetFromU": dense(2, 1),
	"Cholesky.Clone Cholesky.ExtendVecSym Cholesky.SymRankOne LU.RankOne":                      dense(1, 1),
	"Cholesky.Scale":     dense(1, 2),
	"EigenSym.Factorize": dense(2, 1),
	"Eigen.Factorize":    dense(7, 1), // a copy, and left and right vectors, real and then complex
	"LQ.Factorize":       func(c Call) float64 { return decomposing(c, 1) },
	"SVD.Factorize":      singularValues,
	"GSVD.Factorize":     generalisedSingularValues,
	"HOGSVD.Factorize":   higherOrderSingularValues,
	"QR.QTo":             func(c Call) float64 { return 2 * square(c.rows(0)) },
	"LQ.QTo":             into(1, func(c Call) float64 { return square(c.columns(0)) }),
	`QR.RTo LQ.LTo LU.LTo LU.UTo Cholesky.LTo Cholesky.UTo Cholesky.ToSym Cholesky.InverseTo
	 PivotedCholesky.UTo`: into(1, dense(1, 0)),

	"Cond": func(c Call) float64 {
		if c.n(1) == 2 {
			return dense(1, 0)(c)
		}
		return decomposing(c, 0)
	},
	"Dense.Solve VecDense.SolveVec": func(c Call) float64 {
		solution := 8 * max(c.rows(1), c.columns(1)) * c.columns(2)
		if solvesItself(argument[mat.Matrix](c, 1)) {
			return solution
		}
		return 2*solution + decomposing(c, 1)
	},
	"LU.SolveTo QR.SolveTo LQ.SolveTo TriDense.SolveTo TriBandDense.SolveTo Tridiag.SolveTo": func(c Call) float64 {
		return 16 * max(c.rows(0), c.columns(0)) * c.columns(3)
	},
	"Cholesky.SolveTo PivotedCholesky.SolveTo BandCholesky.SolveTo SVD.SolveTo": dense(2, 2),
}

type shaped interface{ Dims() (r, c int) }

// dims is 0 × 0 for a nil matrix.
func (c Call) dims(i int) (rows, columns float64) {
	m := argument[shaped](c, i)
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return 0, 0
	}
	r, k := m.Dims()
	return float64(r), float64(k)
}

func (c Call) rows(i int) float64    { r, _ := c.dims(i); return r }
func (c Call) columns(i int) float64 { _, k := c.dims(i); return k }
func (c Call) entries(i int) float64 { r, k := c.dims(i); return r * k }

// elements returns the variadic arguments at a place as a call of their own.
func (c Call) elements(i int) (all Call) {
	for _, v := range c[i].Seq2() {
		all = append(all, v)
	}
	return all
}

func square(n float64) float64 { return 8 * n * n }

// dense is so many dense copies of the matrices at the given places.
func dense(copies float64, places ...int) Estimate {
	return func(c Call) (bytes float64) {
		for _, i := range places {
			bytes += 8 * copies * c.entries(i)
		}
		return bytes
	}
}

// band is a matrix whose order and bandwidth are at a place and the next.
func band(place int) Estimate {
	return func(c Call) float64 { return 8 * c.n(place) * (c.n(place+1) + 1) }
}

// unlessGiven is for a constructor that allocates only if the data at a place are nil.
func unlessGiven(data int, size Estimate) Estimate {
	return func(c Call) float64 {
		if !c[data].IsNil() {
			return 0
		}
		return size(c)
	}
}

// into is for a result that goes to the matrix at a place. That needs memory if it is
// empty, or if it is an operand too and so has to be computed elsewhere.
func into(place int, size Estimate) Estimate {
	return func(c Call) float64 {
		dst := argument[interface{ IsEmpty() bool }](c, place)
		if c[place].IsNil() || dst.IsEmpty() {
			return size(c)
		}
		for i, v := range c {
			if i != place && v.Kind() == reflect.Interface && v.Elem().Kind() == reflect.Pointer && v.Elem().Pointer() == c[place].Pointer() {
				return size(c)
			}
		}
		return 0
	}
}

func chainProduct(c Call) float64 {
	factors := c.elements(1)
	if len(factors) == 0 {
		return 0
	}
	return 16 * factors.rows(0) * factors.columns(len(factors)-1)
}

// decomposing is an LU, a QR or, of a wide matrix, an LQ factorisation, which forms all of Q.
func decomposing(c Call, i int) float64 {
	if rows, columns := c.dims(i); rows < columns {
		return 8*rows*columns + square(columns)
	}
	return 8 * c.entries(i)
}

// solvesItself reports whether gonum leaves a system to the matrix's own method.
func solvesItself(m mat.Matrix) bool {
	if transposed, ok := m.(mat.Untransposer); ok {
		m = transposed.Untranspose()
	}
	_, ok := m.(mat.SolveToer)
	return ok
}

func singularValues(c Call) float64 {
	rows, columns := c.dims(1)
	kind := argument[mat.SVDKind](c, 2)
	vectors := func(length float64, full, thin mat.SVDKind) float64 {
		switch {
		case kind&full != 0:
			return square(length)
		case kind&thin != 0:
			return 8 * length * min(rows, columns)
		}
		return 0
	}
	return 8*rows*columns + 2*(vectors(rows, mat.SVDFullU, mat.SVDThinU)+vectors(columns, mat.SVDFullV, mat.SVDThinV))
}

func generalisedSingularValues(c Call) float64 {
	bytes, kind := dense(2, 1, 2)(c), argument[mat.GSVDKind](c, 3)
	for factor, order := range map[mat.GSVDKind]float64{mat.GSVDU: c.rows(1), mat.GSVDV: c.rows(2), mat.GSVDQ: c.columns(1)} {
		if kind&factor != 0 {
			bytes += 2 * square(order)
		}
	}
	return bytes
}

func higherOrderSingularValues(c Call) (bytes float64) {
	all := c.elements(1)
	for i := range all {
		bytes += dense(2, i)(all) + 4*square(all.columns(i))
	}
	return bytes
}
