// Package polyline clips lines to a rectangle, and thins them to its resolution.
//
// The unit of length is the finest detail that matters, such as a dot of an image. A point that is
// not finite leaves a gap in its line.
package polyline

import (
	"math"

	"metrolab/metro/fig/internal/scale"
)

// A Point is a position in the plane.
type Point struct{ X, Y float64 }

// A Rect is the rectangle from the origin to (Width, Height).
type Rect struct{ Width, Height int }

// Contains reports whether p lies in r, up to rounding.
func (r Rect) Contains(p Point) bool {
	_, _, inside := r.clipSegment(p, p)
	return inside
}

// Clip returns the pieces inside r of the line through the points locate(x[i], y[i]). It drops points
// within one unit of the point before, but never the end of a piece. A piece may be a single point.
func (r Rect) Clip(x, y []float64, locate func(x, y float64) Point) [][]Point {
	var (
		pieces   [][]Point
		piece    []Point
		previous = Point{X: math.NaN(), Y: math.NaN()}
	)
	finish := func() {
		if len(piece) > 0 {
			pieces, piece = append(pieces, piece), nil
		}
	}
	for i := range y {
		from, to := previous, locate(x[i], y[i])
		previous = to
		if !scale.Finite(to.X + to.Y) {
			finish()
			continue
		}
		if !scale.Finite(from.X + from.Y) {
			from = to
		}
		a, b, visible := r.clipSegment(from, to)
		if !visible {
			continue
		}
		if piece == nil {
			piece = append(piece, a)
		}
		// The last point is provisional until it lies a unit away from the one before it.
		if n := len(piece); n > 1 && math.Abs(piece[n-1].X-piece[n-2].X)+math.Abs(piece[n-1].Y-piece[n-2].Y) < 1 {
			piece[n-1] = b
		} else if b != piece[n-1] {
			piece = append(piece, b)
		}
		if b != to {
			finish()
		}
	}
	finish()
	return pieces
}

// clipSegment cuts a segment to r, an edge at a time. It measures from the nearer end, since
// the other may be too far away for its position to have any digits left at this scale.
func (r Rect) clipSegment(a, b Point) (Point, Point, bool) {
	const slack = 1e-6 // keeps a point that rounding put just outside
	for _, limit := range [2]float64{float64(r.Width), float64(r.Height)} {
		if a.X < -slack && b.X < -slack || a.X > limit+slack && b.X > limit+slack {
			return a, b, false
		}
		cut := func(p, other Point) Point {
			if p.X >= -slack && p.X <= limit+slack {
				return p
			}
			edge := min(max(p.X, 0), limit)
			return Point{X: edge, Y: other.Y + (p.Y-other.Y)*((edge-other.X)/(p.X-other.X))}
		}
		a, b = cut(a, b), cut(b, a)
		a, b = Point{X: a.Y, Y: a.X}, Point{X: b.Y, Y: b.X} // the other axis is next, and two swaps restore them
	}
	return a, b, scale.Finite(a.X + a.Y + b.X + b.Y)
}
