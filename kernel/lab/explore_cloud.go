package lab

import (
	"math"
	"math/rand/v2"
	"sort"
)

const (
	cloudSize = 200 // a larger series would be drawn in smaller dots, which would then grow as walkers leave it
	// wander is the standard deviation of the change in a walker's quantiles from one frame to the next. It is
	// enough to look alive, and little enough for the eye to follow.
	wander = 0.03
)

// A walker is a point of a cloud.
type walker struct {
	cells   []float64 // its place along each axis, counted in cells from the lower end
	height  float64   // from 0 to 1, and the same in every frame: it spreads out the walkers of a line
	crossed bool
}

// sampleCloud draws walkers from a law on a grid, which is NaN at removed states. It returns them, and the
// probability of the states that are across.
//
// Each walker has the law exactly, and is coupled to itself in other frames. It is across if that probability
// exceeds a threshold of its own, so walkers cross only as the law does. Its place on its side is given by a
// quantile along each axis, conditional on the cells before (Knothe and Rosenblatt). The quantiles take a
// reflected random walk through the frames, which keeps them uniform.
func sampleCloud(shape []int, law []float64, across func(state int) bool, frame int) (cloud []walker, share float64) {
	near, far := make([]float64, len(law)+1), make([]float64, len(law)+1) // the sums up to each state
	for state, p := range law {
		near[state+1], far[state+1] = near[state], far[state]
		if p > 0 && across(state) {
			far[state+1] += p
		} else if p > 0 {
			near[state+1] += p
		}
	}
	share = far[len(law)] / (near[len(law)] + far[len(law)])

	seeds := rand.New(rand.NewPCG(1, 1))
	for _, rank := range seeds.Perm(cloudSize) { // the thresholds are stratified, so the count shows the share
		rng := rand.New(rand.NewPCG(seeds.Uint64(), seeds.Uint64()))
		w := walker{cells: make([]float64, len(shape)), crossed: (float64(rank)+rng.Float64())/cloudSize < share, height: rng.Float64()}
		for axis := range w.cells {
			w.cells[axis] = rng.Float64()
		}
		for k := range frame * len(shape) {
			w.cells[k%len(shape)] += wander * rng.NormFloat64()
		}
		if w.crossed {
			placeAtQuantiles(w.cells, shape, far)
		} else {
			placeAtQuantiles(w.cells, shape, near)
		}
		cloud = append(cloud, w)
	}
	return cloud, share
}

// placeAtQuantiles reflects each element of point into [0, 1], and replaces it by the place along its axis that has
// this quantile. sums holds the mass before each state, and then the total.
func placeAtQuantiles(point []float64, shape []int, sums []float64) {
	for axis, n := range shape {
		stride, lo, hi := (len(sums)-1)/n, sums[0], sums[len(sums)-1]
		quantile := math.Abs(math.Remainder(point[axis], 2))
		mass := min(lo+quantile*(hi-lo), math.Nextafter(hi, lo)) // below hi, so that its cell has some mass
		cell := sort.Search(n, func(i int) bool { return sums[(i+1)*stride] > mass })
		sums = sums[cell*stride:][:stride+1]
		point[axis] = float64(cell) + (mass-sums[0])/(sums[stride]-sums[0])
	}
}
