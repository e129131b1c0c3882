package stream

import "math"

// The low 8 bits of a draw choose the layer, and the high 53 the position in it.
const layers = 256

// A ziggurat covers a falling density f on [0, ∞) with layers of equal area. Layer i is width[i]
// wide and lies between height[i] and height[i+1]. What layer 0 has beyond width[1] stands for the tail.
type ziggurat struct {
	width, height [layers + 1]float64
}

// The tails begin where they must for the top layer to end at f(0) = 1.
const (
	normalTail      = 3.6541528853610088
	exponentialTail = 7.69711747013104972
)

var (
	normal = newZiggurat(bell, func(y float64) float64 { return math.Sqrt(-2 * math.Log(y)) },
		normalTail, math.Sqrt(math.Pi/2)*math.Erfc(normalTail/math.Sqrt2))
	exponential = newZiggurat(decay, func(y float64) float64 { return -math.Log(y) }, exponentialTail, decay(exponentialTail))
)

func bell(x float64) float64  { return math.Exp(-x * x / 2) }
func decay(x float64) float64 { return math.Exp(-x) }

func newZiggurat(f, inverse func(float64) float64, tail, tailArea float64) (z ziggurat) {
	area := tail*f(tail) + tailArea
	z.width[0], z.width[1], z.height[1] = area/f(tail), tail, f(tail)
	for i := 2; i < layers; i++ {
		z.height[i] = z.height[i-1] + area/z.width[i-1]
		z.width[i] = inverse(z.height[i])
	}
	z.height[layers] = 1
	return z
}

// under draws a height in a layer, and reports whether it is below the given one.
func (z *ziggurat) under(s *Stream, layer uint64, height float64) bool {
	return z.height[layer]+s.Float64()*(z.height[layer+1]-z.height[layer]) < height
}

// Normals fills dst with standard normal numbers.
func (s *Stream) Normals(dst []float64) {
	state := *s
	for i := range dst {
		var u uint64
		u, state = state.Next()
		layer := u % layers
		x := signed(u) * normal.width[layer]
		if math.Abs(x) >= normal.width[layer+1] {
			*s = state
			x = s.normalEdge(layer, x)
			state = *s
		}
		dst[i] = x
	}
	*s = state
}

// normalEdge finishes a draw that fell where its layer may stick out of the density.
func (s *Stream) normalEdge(layer uint64, x float64) float64 {
	for math.Abs(x) >= normal.width[layer+1] {
		for layer == 0 { // Marsaglia's rejection method for the tail
			if excess := s.Exponential() / normalTail; 2*s.Exponential() > excess*excess {
				return math.Copysign(normalTail+excess, x)
			}
		}
		if normal.under(s, layer, bell(x)) {
			break
		}
		u := s.Uint64()
		layer = u % layers
		x = signed(u) * normal.width[layer]
	}
	return x
}

// Exponentials fills dst with the numbers that [Stream.Exponential] would give.
func (s *Stream) Exponentials(dst []float64) {
	state := *s
	for i := range dst {
		var u uint64
		u, state = state.Next()
		layer := u % layers
		x := unit(u) * exponential.width[layer]
		if x >= exponential.width[layer+1] {
			*s = state
			x = s.exponentialEdge(layer, x)
			state = *s
		}
		dst[i] = x
	}
	*s = state
}

// Exponential returns a positive number from the exponential law of mean 1.
func (s *Stream) Exponential() float64 {
	u := s.Uint64()
	layer := u % layers
	x := unit(u) * exponential.width[layer]
	if x >= exponential.width[layer+1] {
		return s.exponentialEdge(layer, x)
	}
	return x
}

func (s *Stream) exponentialEdge(layer uint64, x float64) float64 {
	switch {
	case layer == 0: // the law has no memory
		return exponentialTail + s.Exponential()
	case exponential.under(s, layer, decay(x)):
		return x
	}
	return s.Exponential()
}
