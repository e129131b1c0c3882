package flow

import "context"

// A Course follows some laws forwards in time.
type Course interface {
	// At returns the laws at a time that is not before the one last kept, and at most MaxTime.
	// In discrete time it must be whole. The caller must not change them.
	At(ctx context.Context, t float64) ([][]float64, error)
	// Keep makes the time of the last call of At the point from which later ones set out.
	Keep()
}

// A moment is what holds at some time.
type moment[T any] struct {
	time float64
	law  T
}
