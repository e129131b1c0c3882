package flow

import (
	"context"
	"math"

	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// panelWidth is the number of columns of a kernel that are stepped together.
const panelWidth = vec.GatherWidth

// Past reportedStates the steps of a kernel can take seconds, and report their own progress.
const reportedStates = 2048

// stepWeights returns the law of the number of steps in a time, which is at most longestSeries.
// The weights go on until they are negligible even times the greatest element that they will multiply.
func (s *stepper) stepWeights(t, greatest float64) (weights []float64) {
	if s.discrete {
		return append(make([]float64, int(t)), 1)
	}
	for steps, weight := 0.0, math.Exp(-t); steps <= t || weight*greatest > lastWeight*min(t, 1); weight *= t / steps {
		weights, steps = append(weights, weight), steps+1
	}
	return weights
}

// advanceKernel returns a dense kernel a short time later. A nil kernel is the identity. The stepper
// must be a backward one, since it moves the columns. It stops early if ctx is done.
func (s *stepper) advanceKernel(ctx context.Context, kernel [][]float64, t float64) [][]float64 {
	n, weights := s.net.Len(), s.stepWeights(t, 1)
	later := newKernel(n)
	par.With((n+panelWidth-1)/panelWidth, func() []float64 { return make([]float64, 3*n*panelWidth) }, func(scratch []float64, panel int, caller bool) {
		first := panel * panelWidth
		if ctx.Err() != nil || caller && n > reportedStates && progress.Report(ctx, "stepping from every start", float64(first)/float64(n)) != nil {
			return
		}
		width := min(panelWidth, n-first)
		clear(scratch)
		now, next, sum := scratch[:n*panelWidth], scratch[n*panelWidth:][:n*panelWidth], scratch[2*n*panelWidth:]
		for i, row := range kernel {
			copy(now[i*panelWidth:][:width], row[first:])
		}
		for k := 0; kernel == nil && k < width; k++ {
			now[(first+k)*panelWidth+k] = 1
		}
		ieee.Flushed(func() float64 { // subnormal numbers would only slow it
			for k := 0; k < len(weights) && ctx.Err() == nil; k++ {
				if k > 0 {
					s.stepPanel(next, now)
					now, next = next, now
				}
				if weights[k] > 0 {
					vec.Axpy(weights[k], now, sum)
				}
			}
			return 0
		})
		for i, row := range later {
			copy(row[first:], sum[i*panelWidth:][:width])
		}
	})
	normaliseRows(later)
	return later
}

// stepPanel writes M times a panel to dst.
func (s *stepper) stepPanel(dst, panel []float64) {
	g := s.net
	for i, hold := range s.hold {
		lo, hi := g.Start[i], g.Start[i+1]
		vec.Gather(dst[i*panelWidth:], panel, hold, i, s.rates[lo:hi], g.To[lo:hi])
	}
}
