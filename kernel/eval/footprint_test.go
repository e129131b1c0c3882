package eval_test

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"metrolab/metro/memlimit"
)

const hugeCallsSetup = `
import (
	"bufio"; "bytes"; "container/ring"; "image"; "io"; "math/big"; "strconv"; "strings"
	"gonum.org/v1/gonum/diff/fd"; "gonum.org/v1/gonum/dsp/fourier"; "gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/interp"; "gonum.org/v1/gonum/optimize"; "gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distmv"; "gonum.org/v1/plot/palette/moreland"; "gonum.org/v1/plot/vg/vgimg"
)
const n = 200000
wide, long := mat.NewDense(2, n, nil), make([]float64, n)
for i := range long {
	long[i] = float64(i)
	wide.Set(i%2, i, 1)
}
tall, diagonal := wide.T(), mat.NewDiagDense(n, long)
var (d mat.Dense; s mat.SymDense; svd mat.SVD; qr mat.QR; lq mat.LQ)
qr.Factorize(tall)
type Hilbert int
func (h Hilbert) Dims() (int, int) { return int(h), int(h) }
func (h Hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
func (h Hilbert) T() mat.Matrix { return h }
type Zeros struct{}
func (Zeros) Read(p []byte) (int, error) { return len(p), nil }
flat := func([]float64) float64 { return 0 }
kept := 42`

// Each of these would end a Go program on any ordinary machine.
const hugeCalls = `stat.CovarianceMatrix(&s, wide, nil)
stat.CorrelationMatrix(&s, wide, nil)
svd.Factorize(tall, mat.SVDFull)
svd.Factorize(wide, mat.SVDFullV)
qr.QTo(&d)
lq.Factorize(wide)
s.SymOuterK(1, tall)
d.Kronecker(wide, tall)
d.Mul(tall, wide)
d.Product(tall, mat.NewDense(2, 2, nil), wide)
d.Solve(wide, mat.NewVecDense(2, nil))
d.Add(diagonal, diagonal)
d.Inverse(diagonal)
d.Permutation(n, make([]int, n))
d.ReuseAs(n, n)
wide.Grow(n, 0)
var grower mat.Grower = wide; grower.Grow(n, 0)
kronecker := d.Kronecker; kronecker(wide, tall)
mat.DenseCopyOf(Hilbert(n))
mat.Det(diagonal)
mat.Cond(wide, 1)
mat.NewBandDense(n, n, n-1, n-1, nil)
new(mat.Cholesky).Factorize(diagonal)
new(mat.EigenSym).Factorize(diagonal, true)
distmv.NewNormal(long, diagonal, nil)
combin.Permutations(13, 13)
combin.Combinations(100, 50)
combin.Cartesian([]int{1e4, 1e4, 1e4})
fourier.NewFFT(1e10)
fourier.NewCmplxFFT(4).Reset(1e10)
fd.Hessian(&s, flat, long, nil)
quad.Fixed(math.Exp, math.Inf(-1), math.Inf(1), 1e11, quad.Hermite{}, 0)
new(interp.NotAKnotCubic).Fit(long, long)
optimize.Minimize(optimize.Problem{Func: flat}, long, nil, nil)
plotter.NewHist(plotter.Values(long), 1e10)
plot.New().Save(1e6, 1e6, "huge.png")
vgimg.New(1e6, 1e6)
moreland.BlackBody().Palette(1e11)
image.NewCMYK(image.Rect(0, 0, 1e6, 1e6))
new(big.Int).Exp(big.NewInt(10), big.NewInt(1e12), nil)
new(big.Int).Lsh(big.NewInt(1), 1e13)
new(big.Int).MulRange(1, 1e12)
strings.ReplaceAll(strings.Repeat("a", 1e6), "a", strings.Repeat("b", 1e6))
bytes.Join(make([][]byte, 1e6), make([]byte, 1e6))
strconv.FormatFloat(1, 'f', 1e12, 64)
bufio.NewReaderSize(Zeros{}, 1e12)
ring.New(1e11)
io.ReadAll(Zeros{})`

// These are as large in one direction, and need little.
const modestCalls = `svd.Factorize(tall, mat.SVDThin)
stat.CovarianceMatrix(&s, tall, nil)
new(mat.Dense).Mul(wide, tall)
new(mat.Dense).Solve(tall, mat.NewVecDense(n, long))
new(mat.VecDense).SolveVec(mat.NewTridiag(n, long[1:], long, long[1:]), mat.NewVecDense(n, long))
mat.Cond(wide, 2)
new(interp.NaturalCubic).Fit(long, long)
combin.Combinations(1000, 999)
combin.NewPermutationGenerator(13, 13).Next()
new(big.Int).Exp(big.NewInt(10), big.NewInt(1e12), big.NewInt(7))
new(big.Int).Exp(big.NewInt(-1), big.NewInt(1e12), nil)
new(big.Int).MulRange(-1, 1e12)
strings.ReplaceAll(strings.Repeat("a", 1e6), "c", strings.Repeat("b", 1e6))`

func TestHugeRequestsInCompiledCode(t *testing.T) {
	runtime.GC()
	runtime.GC()                                                                      // which empties the pools
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(500e6 + int64(memlimit.InUse()))) // Earlier tests have left stacks.
	n := newNotebook(t)
	if err := n.run(t.Context(), hugeCallsSetup); err != nil {
		t.Fatal(err)
	}
	for call := range strings.Lines(hugeCalls) {
		if err := n.run(t.Context(), call); err == nil || !strings.Contains(err.Error(), "out of memory") {
			t.Errorf("%sgives %v", call, err)
		}
	}
	for call := range strings.Lines(modestCalls) {
		if err := n.run(t.Context(), call+"\n;_ = 0"); err != nil {
			t.Errorf("%sgives %v", call, err)
		}
	}
	if err := n.run(t.Context(), "fmt.Print(kept)"); err != nil || n.stdout.take() != "42" {
		t.Errorf("the notebook's values are lost: %v", err)
	}
}
