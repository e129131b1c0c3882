package eigen

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

func TestRitzPairsAgreeWithGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for trial := range 90 {
		m, scale := 1+trial/2, math.Pow(10, float64(trial%3-1)*100)
		h := mat.NewSymDense(m, nil)
		for i := range m {
			for j := i; j < min(m, i+1+trial%7*3); j++ {
				h.SetSym(i, j, scale*float64(rng.IntN(5)-2)) // zeros and repeated eigenvalues are common
			}
		}
		var want mat.EigenSym
		pairs, err := ritzPairs(h)
		if err != nil || !want.Factorize(h, false) {
			t.Fatal(trial, err)
		}
		tol := 1e-14 * float64(m)
		for i, r := range pairs {
			var residual mat.VecDense
			v := mat.NewVecDense(m, r.vector)
			residual.MulVec(h, v)
			residual.AddScaledVec(&residual, -r.theta, v)
			if miss := max(math.Abs(r.theta-want.RawValues()[m-1-i]), residual.Norm(2)); !(miss <= tol*scale) {
				t.Fatalf("trial %d: pair %d is off by %.1e", trial, i, miss/scale)
			}
			for _, other := range pairs[:i] {
				if dot := floats.Dot(r.vector, other.vector); !(max(math.Abs(dot), math.Abs(v.Norm(2)-1)) <= tol) {
					t.Fatalf("trial %d: vector %d has the norm %v, and a product of %v", trial, i, v.Norm(2), dot)
				}
			}
		}
	}
}

// product returns the grid whose log mass is a sum over its axes.
func product(periodic bool, axes ...[]float64) *network.Network {
	l, logMass := new(network.Lattice), []float64{0}
	for _, axis := range axes {
		l.Shape, l.Periodic = append(l.Shape, len(axis)), append(l.Periodic, periodic)
		var sums []float64
		for _, a := range logMass {
			for _, b := range axis {
				sums = append(sums, a+b)
			}
		}
		logMass = sums
	}
	l.Cells, logMass = network.Support(logMass)
	return network.FromLattice(logMass, l)
}

func lowest(t *testing.T, g *network.Network, k int) *Result {
	t.Helper()
	r, err := Lowest(t.Context(), g, k)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// The eigenvalues of a flat torus have 4 or 8 copies, and those of a flat square 1 or 2. Each k cuts them elsewhere.
func TestEveryCopyIsFound(t *testing.T) {
	checkFlatGrids(t, 30, 1, 2, 3, 4, 5, 6, 9, 13, 14, 20, 21, 50, 130)
	checkFlatGrids(t, 96, 60) // a basis that is read at every second step
}

func checkFlatGrids(t *testing.T, n int, ks ...int) {
	t.Helper()
	for periodic, angle := range map[bool]float64{false: math.Pi / float64(n), true: 2 * math.Pi / float64(n)} {
		var want []float64
		for i := range n * n {
			want = append(want, 1-(math.Cos(angle*float64(i/n))+math.Cos(angle*float64(i%n)))/2)
		}
		slices.Sort(want)
		g := product(periodic, make([]float64, n), make([]float64, n))
		for _, k := range ks {
			r := lowest(t, g, k)
			for j := 1; j <= k; j++ {
				copies := floats.Count(func(v float64) bool { return math.Abs(v/want[j]-1) < 1e-11 }, want)
				if got := r.Values[j].Float64(); !(math.Abs(got/want[j]-1) <= 1e-11) || r.Copies[j] != copies {
					t.Fatalf("periodic %v, k = %d: eigenvalue %d is %v with %d copies, want %v with %d", periodic, k, j, got, r.Copies[j], want[j], copies)
				}
				for i, other := range r.Modes[:j] {
					if dot := wide.Dot(other.Psi, r.Modes[j].Psi).Float64(); !(math.Abs(dot) <= 2e-14) {
						t.Fatalf("periodic %v, k = %d: modes %d and %d have the product %v", periodic, k, i, j, dot)
					}
				}
			}
		}
	}
}

// A search starts from vectors that are small where π is. Here very light states, each joined to the
// middle of a flat path, hold eigenvalues that are at, or just beside, those of the path.
func TestModesOfLightStatesAreFound(t *testing.T) {
	const n, k = 200, 5
	path := func(j int) float64 { return 1 - math.Cos(math.Pi*float64(j)/n) }
	for trial := range 60 {
		traps, rate := 1+trial%5, path(2+trial/5%2*3)*[]float64{1, 1 - 1e-9, 1 + 1e-9, 1 - 1e-5, 0.99, 0.9}[trial/10]
		logMass, want := make([]float64, n), []float64{}
		var edges []network.Edge
		for i := range int32(n - 1) {
			edges, want = append(edges, network.Edge{A: i, B: i + 1, LogSpeed: -math.Ln2}), append(want, path(int(i)))
		}
		for i := range int32(traps) {
			edges = append(edges, network.Edge{A: n/2 + i, B: n + i, LogSpeed: math.Log(rate)})
			logMass, want = append(logMass, -300), append(want, rate)
		}
		slices.Sort(want)
		r := lowest(t, network.FromEdges(logMass, edges), k)
		for j := 1; j <= k; j++ {
			copies := floats.Count(func(v float64) bool { return math.Abs(v/want[j]-1) < 1e-11 }, want)
			if got := r.Values[j].Float64(); !(math.Abs(got/want[j]-1) <= 1e-11) || r.Copies[j] != copies {
				t.Errorf("trial %d: eigenvalue %d is %v with %d copies, want %v with %d", trial, j, got, r.Copies[j], want[j], copies)
			}
		}
	}
}

func axis(n int, f func(x float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = f(3.2*(float64(i)+0.5)/float64(n) - 1.6)
	}
	return values
}

// checkPointwise requires (I - M)φ = λφ at every state, relative to the peak of φ.
func checkPointwise(t *testing.T, g *network.Network, modes []Mode, tol float64, value func(j int) float64) {
	t.Helper()
	for j := 1; j < len(modes); j++ {
		phi := scaledPhi(modes, j)
		for i := range int32(g.Len()) {
			residual := -value(j) * phi[i]
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				residual += math.Exp(g.LogRate(i, e)) * (phi[i] - phi[g.To[e]])
			}
			if !(math.Abs(residual) <= tol) || !modes[j].Floor.IsZero() {
				t.Fatalf("mode %d has a residual of %.1e of its peak at state %d, and the floor %v", j, residual, i, modes[j].Floor.Float64())
			}
		}
	}
}

// scaledPhi returns the eigenfunction j over its greatest magnitude.
func scaledPhi(modes []Mode, j int) []float64 {
	phi := make([]float64, len(modes[j].Psi))
	for i, psi := range modes[j].Psi {
		phi[i] = psi.Div(modes[0].Psi[i]).Float64()
	}
	floats.Scale(1/floats.Norm(phi, math.Inf(1)), phi)
	return phi
}

// checkProducts compares the eigenfunctions of a separable grid, state by state, with the products of those of
// its two axes. It leaves out those that nearly share an eigenvalue, and so are not well determined,
// and the states below a floor.
func checkProducts(t *testing.T, r, x, y *Result, tol func(j int) float64) {
	t.Helper()
	compared := 0
	for j := 1; j < len(r.Modes); j++ {
		var matches [][2]int
		for a, u := range x.Values {
			for b, v := range y.Values {
				if math.Abs(u.Add(v).Div(r.Values[j]).Float64()/2-1) < 1e-3 {
					matches = append(matches, [2]int{a, b})
				}
			}
		}
		if len(matches) != 1 {
			continue
		}
		var want mat.Dense
		u, v := scaledPhi(x.Modes, matches[0][0]), scaledPhi(y.Modes, matches[0][1])
		want.Outer(1, mat.NewVecDense(len(u), u), mat.NewVecDense(len(v), v))
		got, data := scaledPhi(r.Modes, j), want.RawMatrix().Data
		for i, root := range r.Modes[0].Psi {
			if root.Less(r.Modes[j].Floor) {
				got[i], data[i] = 0, 0
			}
		}
		floats.Scale(1/floats.Norm(data, math.Inf(1)), data)
		floats.Scale(math.Copysign(1/floats.Norm(got, math.Inf(1)), floats.Dot(got, data)), got)
		if miss := floats.Distance(got, data, math.Inf(1)); !(miss <= tol(j)) {
			t.Errorf("mode %d is off by %.1e of its peak", j, miss)
		}
		compared++
	}
	if compared < 4 {
		t.Errorf("only %d modes were compared", compared)
	}
}

// The warm well starts from the tails that the search leaves, and the cold one from sweeps. The cold
// one has modes that converge slowly, and that are handed over to the iteration in wide numbers.
func TestTailsAreRefinedInBlocks(t *testing.T) {
	const k = 14
	for kT, inBlocks := range map[float64]int{0.08: k, 0.025: vec.Lanes} {
		xs, ys := axis(70, func(x float64) float64 { return -((x*x-1)*(x*x-1) + x/50) / kT }), axis(64, func(y float64) float64 { return -1.7 * y * y / kT })
		g := product(false, xs, ys)
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		alone := lowest(t, g, k)
		runtime.GOMAXPROCS(4)
		r := lowest(t, g, k)
		checkPointwise(t, g, r.Modes, 1e-10, func(j int) float64 { return r.Values[j].Float64() })
		checkProducts(t, r, lowest(t, product(false, xs), k), lowest(t, product(false, ys), k), func(j int) float64 {
			// The last cold modes move by up to 4e4 times any change in the log masses. Those reach -261,
			// so their rounding alone is worth more than 1e-9.
			if inBlocks < k && j >= 10 {
				return 1e-8
			}
			return 1e-9
		})
		if !slices.Equal(r.Values, alone.Values) || !slices.EqualFunc(r.Modes, alone.Modes, func(a, b Mode) bool { return slices.Equal(a.Psi, b.Psi) }) {
			t.Errorf("kT = %v: the result depends on the number of processors", kT)
		}

		s := newSolver(t, g, k)
		s.wantVectors = true
		err := s.solve(func(preconditioned) error { return nil })
		if err != nil {
			t.Fatal(err)
		}
		if done, err := s.refineInBlocks(s.nulls[0], k); err != nil || done < inBlocks {
			t.Errorf("kT = %v: %d tails were refined in blocks, with the error %v", kT, done, err)
		}
	}
}

// In so cold a well, rounding the rates changes some modes by as much as their peak.
func TestTailsThatRoundingDecidesAreGivenUp(t *testing.T) {
	const k, kT = 30, 0.012
	xs, ys := axis(60, func(x float64) float64 { return -((x*x-1)*(x*x-1) + x/50) / kT }), axis(50, func(y float64) float64 { return -1.7 * y * y / kT })
	r := lowest(t, product(false, xs, ys), k)
	checkProducts(t, r, lowest(t, product(false, xs), k), lowest(t, product(false, ys), k), func(int) float64 { return 1e-5 })
	if first := slices.IndexFunc(r.Modes, func(m Mode) bool { return !m.Floor.IsZero() }); first < 12 {
		t.Errorf("the first mode with a floor is %d, but those below 12 are determined to 1e-9", first)
	}
}

// Lowest would eliminate so small a cube. Multigrid leaves errors of 1e-11 in ψ, which are 1e-7 at the edge of a tail.
func TestSeveralModesByMultigrid(t *testing.T) {
	bowl := func(steepness float64) []float64 {
		return axis(14, func(x float64) float64 { return -steepness * x * x })
	}
	g := product(false, bowl(6), bowl(7), bowl(9))
	s, want := newSolver(t, g, 4), lowest(t, g, 4)
	s.wantVectors = true
	grid, err := multigrid.New(t.Context(), g)
	if err == nil {
		err = s.byDavidson(grid, multigridLimits)
	}
	if err != nil {
		t.Fatal(err)
	}
	modes, err := s.modes(s.zeroModes(g, 1), grid)
	if err != nil {
		t.Fatal(err)
	}
	checkPointwise(t, g, modes, 1e-7, func(j int) float64 { return want.Values[j].Float64() })
}
