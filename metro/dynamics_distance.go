package metro

import (
	"fmt"

	"metrolab/metro/internal/distance"
)

// A Distance says how far a law p is from π. Below, h is the density p/π.
type Distance int

const (
	// TotalVariation is half the sum of |p - π|.
	TotalVariation = Distance(distance.TotalVariation)
	// L2 is the norm of h - 1 in L²(π), the root of the χ² distance.
	L2 = Distance(distance.L2)
	// Sup is the greatest |h - 1|.
	Sup = Distance(distance.Sup)
	// Separation is the greatest 1 - h.
	Separation = Distance(distance.Separation)
	// Entropy is the relative entropy Σ p·log h, in nats.
	Entropy = Distance(distance.Entropy)
)

// String names the distance, as in "total variation".
func (d Distance) String() string { return d.kind().String() }

func (d Distance) kind() distance.Kind { return distance.Kind(d) }

func (d Distance) check() error {
	if d < 0 || d.kind() >= distance.Kinds {
		return fmt.Errorf("metro: the Distance is %d: it must be metro.TotalVariation, L2, Sup, Separation or Entropy", int(d))
	}
	return nil
}
