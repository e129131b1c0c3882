package vec

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// withEachKernel runs a test on every implementation that the processor has.
func withEachKernel(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	t.Helper()
	defer func(k kernels) { active = k }(active)
	for _, active = range available() {
		t.Run(active.name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(5, 6))) })
	}
}

func integerBlock(rng *rand.Rand, count, n int) (block [][]float64) {
	for range count {
		block = append(block, integers(rng, n))
	}
	return block
}

func TestBlockProducts(t *testing.T) {
	withEachKernel(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 120 {
			n, m, count := []int{1, 6, 64, 4099}[trial%4], rng.IntN(11), 1+rng.IntN(9)
			basis, block, coefs := integerBlock(rng, m, n), integerBlock(rng, count, n), integerBlock(rng, count, m)
			coefs[0] = coefs[0][:m/2]
			inners, sums, want := BlockInners(basis, block), NewBlock(count, n), NewBlock(count, n)
			for k, x := range block {
				for j, v := range basis {
					if dot := floats.Dot(x, v); inners[k][j] != dot {
						t.Fatalf("trial %d: product %d, %d is %v, want %v", trial, k, j, inners[k][j], dot)
					}
				}
				for j, c := range coefs[k] {
					floats.AddScaled(sums[k], c, basis[j])
				}
				floats.AddScaledTo(want[k], x, -2, sums[k])
			}
			if AddCombinations(block, -2, basis, coefs); !slices.EqualFunc(block, want, slices.Equal) {
				t.Fatalf("trial %d: wrong combinations", trial)
			}
			kept := min(m, count)
			if Rotate(basis, coefs[:kept]); !slices.EqualFunc(basis[:kept], sums[:kept], slices.Equal) {
				t.Fatalf("trial %d: wrong rotation", trial)
			}
		}
	})
}

func TestTurn(t *testing.T) {
	withEachKernel(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 14 {
			x, y := integers(rng, n), integers(rng, n+1)
			wantX, wantY := slices.Clone(x), slices.Clone(y)
			for i := range x {
				wantX[i], wantY[i] = 3*x[i]+4*y[i], 3*y[i]-4*x[i]
			}
			if Turn(3, 4, x, y); !slices.Equal(x, wantX) || !slices.Equal(y, wantY) {
				t.Fatalf("%v and %v, want %v and %v", x, y, wantX, wantY)
			}
		}
	})
}

func TestUpdateAndMultiply(t *testing.T) {
	withEachKernel(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 90 {
			m := 1 + trial/3
			first, a, v := rng.IntN(min(m, 4)), integerBlock(rng, m, m), integerBlock(rng, 4, m)
			u, w, x, y := v[0], v[1], v[2], v[3]
			wantA, wantY := NewBlock(m, m), slices.Clone(y)
			clear(wantY[first:])
			for i, row := range wantA {
				copy(row, a[i])
				for j := first; i >= first && j < m; j++ {
					entry := a[min(i, j)][max(i, j)] - u[i]*w[j] - w[i]*u[j]
					if wantY[i] += entry * x[j]; j >= i {
						row[j] = entry
					}
				}
			}
			if UpdateAndMultiply(a, first, u, w, x, y); !slices.Equal(y, wantY) || !slices.EqualFunc(a, wantA, slices.Equal) {
				t.Fatalf("trial %d: %v and %v, want %v and %v", trial, a, y, wantA, wantY)
			}
		}
	})
}

// Multiplying by the dense triangle that a panel stands for must undo each substitution.
func TestPanel(t *testing.T) {
	const n = 20
	withEachKernel(t, func(t *testing.T, rng *rand.Rand) {
		for trial := range 200 {
			pivots, lanes := trial/2%11, []int{1, Lanes}[trial%2]
			var rows []int32
			for _, row := range rng.Perm(n)[:pivots+rng.IntN(7)] {
				rows = append(rows, int32(row))
			}
			forward, backward := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
			for i := range n {
				forward.Set(i, i, 1)
				backward.Set(i, i, 1)
			}
			var columns []float64
			for j, pivot := range rows[:pivots] {
				size, sign := 0.5+rng.Float64(), float64(2*rng.IntN(2)-1)
				columns = append(columns, sign*size)
				forward.Set(int(pivot), int(pivot), sign/size)
				backward.Set(int(pivot), int(pivot), 1/size)
				for _, row := range rows[j+1:] {
					c := rng.Float64() - 0.5
					columns = append(columns, c)
					forward.Set(int(row), int(pivot), -c)
					backward.Set(int(pivot), int(row), -sign*c)
				}
			}
			p := NewPanel(rows, pivots)
			for triangle, substitute := range map[*mat.Dense]func(columns, x []float64, lanes int){forward: p.Forward, backward: p.Backward} {
				b := integers(rng, n*lanes)
				x := slices.Clone(b)
				substitute(columns, x, lanes)
				var product mat.Dense
				if product.Mul(triangle, mat.NewDense(n, lanes, x)); !floats.EqualApprox(product.RawMatrix().Data, b, 1e-10) {
					t.Fatalf("trial %d: the solution gives %v, want %v", trial, product.RawMatrix().Data, b)
				}
			}
		}
	})
}

func TestPanelChecksBounds(t *testing.T) {
	p := NewPanel([]int32{0, 5, 2}, 2)
	for _, sizes := range [][3]int{{4, 6, 1}, {5, 5, 1}, {5, 6*Lanes - 1, Lanes}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("the sizes %v were accepted", sizes)
				}
			}()
			p.Forward(make([]float64, sizes[0]), make([]float64, sizes[1]), sizes[2])
		}()
	}
}
