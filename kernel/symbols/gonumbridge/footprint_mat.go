package gonumbridge

import (
	"reflect"

	"gonum.org/v1/gonum/mat"

	"metrolab/kernel/eval/footprint"
)

// Every matrix counts as dense, since that is what gonum makes of a diagonal or a
// banded one, or of a cell's own type.
var matrices = footprint.Table{
	"NewDense":                 unlessDataGiven(2, footprint.Product(8, 0, 1)),
	"NewCDense":                unlessDataGiven(2, footprint.Product(16, 0, 1)),
	"NewSymDense":              unlessDataGiven(1, footprint.Product(8, 0, 0)),
	"NewTriDense":              unlessDataGiven(2, footprint.Product(8, 0, 0)),
	"NewVecDense NewDiagDense": unlessDataGiven(1, footprint.Product(8, 0)),
	"NewTridiag":               unlessDataGiven(2, footprint.Product(24, 0)),
	"NewDiagonalRect":          unlessDataGiven(2, func(c footprint.Call) float64 { return 8 * min(c.Count(0), c.Count(1)) }),
	"NewBandDense": unlessDataGiven(4, func(c footprint.Call) float64 {
		return 8 * min(c.Count(0), c.Count(1)+c.Count(2)) * (c.Count(2) + c.Count(3) + 1)
	}),
	"NewSymBandDense":             unlessDataGiven(2, band(0)),
	"NewTriBandDense":             unlessDataGiven(3, band(0)),
	"TriBandDense.ReuseAsTriBand": band(1),

	"Dense.ReuseAs":  footprint.Product(8, 1, 2),
	"CDense.ReuseAs": footprint.Product(16, 1, 2),
	"SymDense.ReuseAsSym TriDense.ReuseAsTri": footprint.Product(8, 1, 1),
	"VecDense.ReuseAsVec":                     footprint.Product(8, 1),
	"Dense.Grow": func(c footprint.Call) float64 {
		return 8 * (rowsOf(c, 0) + c.Count(1)) * (columnsOf(c, 0) + c.Count(2))
	},
	"CDense.Grow": func(c footprint.Call) float64 {
		return 16 * (rowsOf(c, 0) + c.Count(1)) * (columnsOf(c, 0) + c.Count(2))
	},
	"SymDense.GrowSym":   func(c footprint.Call) float64 { return squareBytes(rowsOf(c, 0) + c.Count(1)) },
	"Dense.Permutation":  intoMatrix(0, footprint.Product(8, 1, 1)),
	"SymDense.SubsetSym": intoMatrix(0, footprint.Product(8, 2, 2)),

	"DenseCopyOf VecDenseCopyOf Det LogDet Dense.MarshalBinary VecDense.MarshalBinary": dense(1, 0),
	"Dense.CloneFrom VecDense.CloneFromVec":                                            dense(1, 1),
	`Dense.Add Dense.Sub Dense.MulElem Dense.DivElem Dense.RankOne SymDense.AddSym SymDense.SymRankOne
	 SymDense.SymRankK SymDense.RankTwo TriDense.InverseTri TriDense.MulTri
	 VecDense.AddVec VecDense.SubVec VecDense.MulElemVec VecDense.DivElemVec VecDense.AddScaledVec`: intoMatrix(0, dense(1, 1)),
	"Dense.Scale Dense.Apply SymDense.ScaleSym TriDense.ScaleTri VecDense.ScaleVec": intoMatrix(0, dense(1, 2)),
	"CDense.Conj":               intoMatrix(0, dense(2, 1)),
	"Dense.Stack Dense.Augment": intoMatrix(0, dense(1, 1, 2)),
	"Dense.Mul":                 intoMatrix(0, func(c footprint.Call) float64 { return 8 * rowsOf(c, 1) * columnsOf(c, 2) }),
	"Dense.Outer":               intoMatrix(0, func(c footprint.Call) float64 { return 8 * entriesOf(c, 2) * entriesOf(c, 3) }),
	"Dense.Kronecker":           intoMatrix(0, func(c footprint.Call) float64 { return 8 * entriesOf(c, 1) * entriesOf(c, 2) }),
	"SymDense.SymOuterK":        intoMatrix(0, func(c footprint.Call) float64 { return squareBytes(rowsOf(c, 2)) }),
	"Dense.Product":             intoMatrix(0, chainProduct),
	"Dense.Inverse":             dense(2, 1),
	"Dense.Pow SymDense.PowPSD": dense(4, 1),
	"Dense.Exp":                 dense(8, 1), // the powers in a Padé approximant

	// A factorisation counts its factors twice, so that they can also be extracted.
	"LU.Factorize QR.Factorize Cholesky.Factorize PivotedCholesky.Factorize Cholesky.SetFromU": dense(2, 1),
	"Cholesky.Clone Cholesky.ExtendVecSym Cholesky.SymRankOne LU.RankOne":                      dense(1, 1),
	"Cholesky.Scale":     dense(1, 2),
	"EigenSym.Factorize": dense(2, 1),
	"Eigen.Factorize":    dense(7, 1), // a copy, and left and right vectors, real and then complex
	"LQ.Factorize":       func(c footprint.Call) float64 { return factorisation(c, 1) },
	"SVD.Factorize":      singularValues,
	"GSVD.Factorize":     generalisedSingularValues,
	"HOGSVD.Factorize":   higherOrderSingularValues,
	"QR.QTo":             func(c footprint.Call) float64 { return 2 * squareBytes(rowsOf(c, 0)) },
	"LQ.QTo":             intoMatrix(1, func(c footprint.Call) float64 { return squareBytes(columnsOf(c, 0)) }),
	`QR.RTo LQ.LTo LU.LTo LU.UTo Cholesky.LTo Cholesky.UTo Cholesky.ToSym Cholesky.InverseTo
	 PivotedCholesky.UTo`: intoMatrix(1, dense(1, 0)),

	"Cond": func(c footprint.Call) float64 {
		if c.Count(1) == 2 {
			return dense(1, 0)(c)
		}
		return factorisation(c, 0)
	},
	"Dense.Solve VecDense.SolveVec": func(c footprint.Call) float64 {
		solution := 8 * max(rowsOf(c, 1), columnsOf(c, 1)) * columnsOf(c, 2)
		if solvesItself(footprint.Argument[mat.Matrix](c, 1)) {
			return solution
		}
		return 2*solution + factorisation(c, 1)
	},
	"LU.SolveTo QR.SolveTo LQ.SolveTo TriDense.SolveTo TriBandDense.SolveTo Tridiag.SolveTo": func(c footprint.Call) float64 {
		return 16 * max(rowsOf(c, 0), columnsOf(c, 0)) * columnsOf(c, 3)
	},
	"Cholesky.SolveTo PivotedCholesky.SolveTo BandCholesky.SolveTo SVD.SolveTo": dense(2, 2),
}

type shaped interface{ Dims() (r, c int) }

// dimsOf is 0 × 0 for a nil matrix.
func dimsOf(c footprint.Call, i int) (rows, columns float64) {
	m := footprint.Argument[shaped](c, i)
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return 0, 0
	}
	r, k := m.Dims()
	return float64(r), float64(k)
}

func rowsOf(c footprint.Call, i int) float64    { r, _ := dimsOf(c, i); return r }
func columnsOf(c footprint.Call, i int) float64 { _, k := dimsOf(c, i); return k }
func entriesOf(c footprint.Call, i int) float64 { r, k := dimsOf(c, i); return r * k }

// squareBytes is the size of a dense n × n matrix.
func squareBytes(n float64) float64 { return 8 * n * n }

// dense is so many dense copies of the matrices at the given indices.
func dense(copies float64, indices ...int) footprint.Estimate {
	return func(c footprint.Call) (bytes float64) {
		for _, i := range indices {
			bytes += 8 * copies * entriesOf(c, i)
		}
		return bytes
	}
}

// band is a matrix whose order and bandwidth are at an index and the next.
func band(index int) footprint.Estimate {
	return func(c footprint.Call) float64 { return 8 * c.Count(index) * (c.Count(index+1) + 1) }
}

// unlessDataGiven is for a constructor that allocates only if the data at an index are nil.
func unlessDataGiven(data int, size footprint.Estimate) footprint.Estimate {
	return func(c footprint.Call) float64 {
		if !c[data].IsNil() {
			return 0
		}
		return size(c)
	}
}

// intoMatrix is for a result that goes to the matrix at an index. That needs memory if it is
// empty, or if it is an operand too and so has to be computed elsewhere.
func intoMatrix(index int, size footprint.Estimate) footprint.Estimate {
	return func(c footprint.Call) float64 {
		dst := footprint.Argument[interface{ IsEmpty() bool }](c, index)
		if c[index].IsNil() || dst.IsEmpty() {
			return size(c)
		}
		for i, v := range c {
			if i != index && v.Kind() == reflect.Interface && v.Elem().Kind() == reflect.Pointer && v.Elem().Pointer() == c[index].Pointer() {
				return size(c)
			}
		}
		return 0
	}
}

func chainProduct(c footprint.Call) float64 {
	factors := c.Elements(1)
	if len(factors) == 0 {
		return 0
	}
	return 16 * rowsOf(factors, 0) * columnsOf(factors, len(factors)-1)
}

// factorisation is an LU, a QR or, of a wide matrix, an LQ factorisation, which forms all of Q.
func factorisation(c footprint.Call, i int) float64 {
	if rows, columns := dimsOf(c, i); rows < columns {
		return 8*rows*columns + squareBytes(columns)
	}
	return 8 * entriesOf(c, i)
}

// solvesItself reports whether gonum leaves a system to the matrix's own method.
func solvesItself(m mat.Matrix) bool {
	if transposed, ok := m.(mat.Untransposer); ok {
		m = transposed.Untranspose()
	}
	_, ok := m.(mat.SolveToer)
	return ok
}

func singularValues(c footprint.Call) float64 {
	rows, columns := dimsOf(c, 1)
	kind := footprint.Argument[mat.SVDKind](c, 2)
	vectors := func(length float64, full, thin mat.SVDKind) float64 {
		switch {
		case kind&full != 0:
			return squareBytes(length)
		case kind&thin != 0:
			return 8 * length * min(rows, columns)
		}
		return 0
	}
	return 8*rows*columns + 2*(vectors(rows, mat.SVDFullU, mat.SVDThinU)+vectors(columns, mat.SVDFullV, mat.SVDThinV))
}

func generalisedSingularValues(c footprint.Call) float64 {
	bytes, kind := dense(2, 1, 2)(c), footprint.Argument[mat.GSVDKind](c, 3)
	for factor, order := range map[mat.GSVDKind]float64{mat.GSVDU: rowsOf(c, 1), mat.GSVDV: rowsOf(c, 2), mat.GSVDQ: columnsOf(c, 1)} {
		if kind&factor != 0 {
			bytes += 2 * squareBytes(order)
		}
	}
	return bytes
}

func higherOrderSingularValues(c footprint.Call) (bytes float64) {
	all := c.Elements(1)
	for i := range all {
		bytes += dense(2, i)(all) + 4*squareBytes(columnsOf(all, i))
	}
	return bytes
}
