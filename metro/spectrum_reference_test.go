package metro_test

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"metrolab/metro"
)

type referenceCase struct {
	Name        string
	Dim, N      int
	LogF        string `json:"log_f"`
	Gap         string
	Eigenvalues []string
	Rtol        float64 `json:"suggested_rtol"`
	Smallest    float64 `json:"smallest_eigenvalue_of_M,string"`
	Kelvin      float64 `json:"T_kelvin"`
}

type referenceSpectra struct {
	Cases, Discrete []referenceCase
	Ring            struct{ Values []referenceCase } `json:"ising_ring4"`
}

func loadSpectra(t *testing.T) referenceSpectra {
	t.Helper()
	var r referenceSpectra
	if err := json.Unmarshal(succeed(os.ReadFile("testdata/spectra.json"))(t), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// succeed returns a function that fails its test if err is not nil, and otherwise returns v.
func succeed[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// formulaGrid returns the chain on the unit cube for a log density written as a Go expression.
func formulaGrid(t *testing.T, dim, n int, logF string) *metro.Chain {
	t.Helper()
	expr := succeed(parser.ParseExpr(logF))(t)
	f := func(x []float64) float64 { return evaluateFormula(expr, x) }
	return succeed(metro.Grid(t.Context(), n, metro.LogDensity(f).InDim(dim).On(0, 1)))(t)
}

func evaluateFormula(e ast.Expr, x []float64) float64 {
	switch e := e.(type) {
	case *ast.BasicLit:
		if v, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return v
		}
	case *ast.Ident:
		return x[strings.Index("xyz", e.Name)]
	case *ast.SelectorExpr:
		return math.Pi
	case *ast.ParenExpr:
		return evaluateFormula(e.X, x)
	case *ast.UnaryExpr:
		return -evaluateFormula(e.X, x)
	case *ast.BinaryExpr:
		a, b := evaluateFormula(e.X, x), evaluateFormula(e.Y, x)
		switch e.Op {
		case token.ADD:
			return a + b
		case token.SUB:
			return a - b
		case token.MUL:
			return a * b
		case token.QUO:
			return a / b
		}
	case *ast.CallExpr:
		a := evaluateFormula(e.Args[0], x)
		switch name := e.Fun.(*ast.SelectorExpr).Sel.Name; name {
		case "Pow":
			return math.Pow(a, evaluateFormula(e.Args[1], x))
		case "Max":
			return max(a, evaluateFormula(e.Args[1], x))
		default:
			return formulaFunctions[name](a)
		}
	}
	panic("unsupported formula")
}

var formulaFunctions = map[string]func(float64) float64{
	"Abs": math.Abs, "Cos": math.Cos, "Exp": math.Exp, "Log": math.Log, "Sqrt": math.Sqrt,
}

// logOfDecimal returns the logarithm of a number that may be out of the range of float64.
func logOfDecimal(t *testing.T, text string) float64 {
	t.Helper()
	x, ok := new(big.Float).SetString(text)
	if !ok {
		t.Fatalf("%q is not a number", text)
	}
	return bigLog(x)
}

func TestReferenceSpectra(t *testing.T) {
	cases := loadSpectra(t).Cases
	if len(cases) != 44 {
		t.Fatalf("loaded %d cases", len(cases))
	}
	for _, ref := range cases {
		t.Run(ref.Name, func(t *testing.T) {
			c := formulaGrid(t, ref.Dim, ref.N, ref.LogF)
			want, tol := logOfDecimal(t, ref.Gap), max(1e-10, 10*ref.Rtol)
			if got := succeed(metro.LogGap(t.Context(), c))(t); !(math.Abs(got-want) <= tol) {
				t.Errorf("LogGap = %.15g, want %.15g", got, want)
			}
			gap, err := metro.Gap(t.Context(), c)
			if want < -745 {
				if !errors.Is(err, metro.ErrUnderflow) || !strings.Contains(err.Error(), "LogGap") || !strings.Contains(err.Error(), "2.94329154") {
					t.Errorf("Gap = %v, %v; want an error that gives the value and names LogGap", gap, err)
				}
			} else if err != nil || !(math.Abs(math.Log(gap)-want) <= tol) {
				t.Errorf("Gap = %v, %v; want %s", gap, err, ref.Gap)
			}

			s := succeed(metro.Eigen(t.Context(), c, len(ref.Eigenvalues)-1))(t)
			if len(s.Values) != len(ref.Eigenvalues) || s.Values[0] != 0 {
				t.Fatalf("Values = %v", s.Values)
			}
			worst := 0.0
			for j := 1; j < len(s.Values); j++ {
				want := logOfDecimal(t, ref.Eigenvalues[j])
				miss := math.Abs(s.LogValues[j] - want)
				worst = max(worst, miss)
				if !(miss <= tol) || !(miss <= s.Errors[j]) || s.Errors[j] > tol {
					t.Errorf("eigenvalue %d is off by %.1e, with an estimate of %.1e", j, miss, s.Errors[j])
				}
				if math.IsNaN(s.Values[j]) != (want < -745) || math.Abs(math.Log(s.Values[j])-want) > tol {
					t.Errorf("Values[%d] = %v, want %s", j, s.Values[j], ref.Eigenvalues[j])
				}
			}
			t.Logf("largest relative error %.1e", worst)
			if w := s.Warning(); w != "" {
				t.Error(w)
			}
			checkOrthonormal(t, s)
		})
	}
}

func TestReferenceMinEigenvalue(t *testing.T) {
	check := func(c *metro.Chain, ref referenceCase) {
		t.Helper()
		if got := succeed(metro.MinEigenvalue(t.Context(), c))(t); !(math.Abs(got-ref.Smallest) <= 1e-14) {
			t.Errorf("%v: MinEigenvalue = %v, want %v", c, got, ref.Smallest)
		}
		if got := succeed(metro.LogGap(t.Context(), c))(t); !(math.Abs(got-logOfDecimal(t, ref.Gap)) <= 1e-10) {
			t.Errorf("%v: gap %v, want %s", c, math.Exp(got), ref.Gap)
		}
	}
	r := loadSpectra(t)
	if len(r.Discrete) != 5 || len(r.Ring.Values) != 5 {
		t.Fatalf("loaded %d and %d cases", len(r.Discrete), len(r.Ring.Values))
	}
	for _, ref := range r.Discrete {
		check(formulaGrid(t, ref.Dim, ref.N, ref.LogF), ref)
	}
	for _, ref := range r.Ring.Values {
		check(spinRing(t, 4, 0.012/(8.617333262e-5*ref.Kelvin)), ref)
	}
}

// spinRing returns the chain that flips one spin of an Ising ring with J/kT = coupling.
func spinRing(t *testing.T, spins int, coupling float64) *metro.Chain {
	t.Helper()
	logTarget := make([]float64, 1<<spins)
	var moves []metro.Move
	for state := range logTarget {
		bonds := 0
		for i := range spins {
			bonds += 1 - 2*((state>>i^state>>((i+1)%spins))&1)
			moves = append(moves, metro.Move{From: state, To: state ^ 1<<i, Prob: 1 / float64(spins)})
		}
		logTarget[state] = coupling * float64(bonds)
	}
	return succeed(metro.FromProposals(t.Context(), logTarget, moves))(t)
}

func checkOrthonormal(t *testing.T, s *metro.Spectrum) {
	t.Helper()
	var modes [][]float64
	for j := range s.Values {
		modes = append(modes, s.Weighted(j))
		for i, other := range modes {
			var dot float64
			for state, v := range modes[j] {
				if !math.IsNaN(v) {
					dot += v * other[state]
				}
			}
			if i == j {
				dot--
			}
			if !(math.Abs(dot) <= 1e-10) {
				t.Errorf("modes %d and %d are %.1e from orthonormal", i, j, dot)
			}
		}
	}
}
