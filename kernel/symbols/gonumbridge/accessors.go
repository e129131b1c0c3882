package gonumbridge

import (
	"gonum.org/v1/gonum/mat"

	"metrolab/kernel/eval/bridge"
)

var accessors = map[string]bridge.Accessor{
	gonumPath + "/mat.Dense.At":        {View: viewDense},
	gonumPath + "/mat.Dense.Set":       {View: viewDense, Stores: true},
	gonumPath + "/mat.VecDense.AtVec":  {View: viewVector},
	gonumPath + "/mat.VecDense.SetVec": {View: viewVector, Stores: true},
}

func viewDense(m *mat.Dense) (data []float64, rows, columns, stride int) {
	if m == nil {
		return nil, 0, 0, 0
	}
	raw := m.RawMatrix()
	return raw.Data, raw.Rows, raw.Cols, raw.Stride
}

func viewVector(v *mat.VecDense) (data []float64, rows, columns, stride int) {
	if v == nil {
		return nil, 0, 0, 0
	}
	raw := v.RawVector()
	return raw.Data, raw.N, 1, raw.Inc
}
