package spectrum

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"metrolab/metro/memlimit"
)

// visible is the resolution of a diagram and a slider. Levels that miss each other by less look as if they crossed.
// Were a branch to turn there, its eigenfunction would become another between two places of the slider.
var visible = resolution{1e-3, 14}

// A Track remembers where a [Follower] has been, so that a branch can be found at any value between. What
// it finds depends on nothing but the value. It is safe for concurrent use once it is complete, if the family is.
type Track struct {
	*Follower
	// Anchors holds every step of the follower, ascending.
	Anchors []*Anchor

	room     float64                            // the bytes that are left for eigenvectors
	restored atomic.Pointer[map[*Anchor]*Frame] // the frames that were last solved again
}

// An Anchor is the branches at one value. Their frame may have given up its chain and eigenvectors.
type Anchor struct {
	At float64
	*Branches
	Warnings []string // of the chain
}

// NewTrack starts the branches of ranks 1 to k at a value. Move it to ever greater values, and then
// call [Track.Complete].
func NewTrack(ctx context.Context, family Family, value float64, k int) (*Track, error) {
	const mostKept = 400e6 // bytes, enough for nine anchors on 512² or 64³ states
	f, err := Follow(ctx, family, value, k)
	if err != nil {
		return nil, err
	}
	t := &Track{Follower: f, room: min(mostKept, memlimit.Limit()/8)}
	f.resolution, f.stepped = visible, t.anchor
	t.restored.Store(new(map[*Anchor]*Frame))
	t.anchor()
	return t, nil
}

// Len returns the number of branches.
func (t *Track) Len() int { return t.k }

// Range returns the values of the first and the last anchor.
func (t *Track) Range() (lo, hi float64) { return t.Anchors[0].At, t.value }

// anchor records the follower's place.
func (t *Track) anchor() {
	b, f := t.Branches, t.Frame
	shared := len(t.Anchors) > 0 && t.Anchors[len(t.Anchors)-1].Frame == f
	if bytes := f.bytes(); !shared && bytes <= t.room {
		t.room -= bytes
	} else if !shared {
		b = b.in(&Frame{Values: f.Values, clock: f.clock, lo: f.lo, hi: f.hi, asked: f.asked})
	}
	t.Anchors = append(t.Anchors, &Anchor{t.value, b, f.Chain.Warnings()})
}

// Complete settles the eigenvectors of branches that started as copies of one eigenvalue. While they were
// tied only their span had a meaning. Each now gets the vector that leads into the one that it parts with.
func (t *Track) Complete(ctx context.Context) error {
	last := t.Anchors[len(t.Anchors)-1]
	for i := len(t.Anchors) - 2; i >= 0; i-- {
		here, parts := t.Anchors[i], false
		for j := range here.k {
			parts = parts || here.tiedWith(j) > last.tiedWith(j)
		}
		if !parts {
			continue
		}
		pair, err := t.pair(ctx, i)
		if err != nil {
			return err
		}
		products, err := innerProducts(ctx, pair[1].Frame, pair[0].Frame)
		if err != nil {
			return err
		}
		settled := &Branches{Frame: here.Frame, k: here.k, list: slices.Clone(here.list)}
		for j, br := range here.list[:here.k] {
			lo, hi := here.eigenspace(j)
			coef := make([]float64, len(br.coef))
			copy(coef[lo:hi], combine(products, pair[1].list[j].coef)[lo:hi])
			if here.tiedWith(j) > 1 && normalise(coef) >= leastOverlap {
				settled.list[j].coef = coef
			}
		}
		here.Branches = settled
	}
	return nil
}

var errChanged = errors.New("metro: the function no longer gives the chain that it gave before: " +
	"make it depend on nothing but the value, or follow the family again")

// pair returns the branches of anchors i and i+1, with their eigenvectors. The solver gives the same bits
// whenever it is asked the same, so a frame that was given up can be had again.
func (t *Track) pair(ctx context.Context, i int) (pair [2]*Branches, err error) {
	before, restored := *t.restored.Load(), map[*Anchor]*Frame{}
	for side, a := range t.Anchors[i : i+2] {
		f := a.Frame
		if f.Chain == nil {
			if f = before[a]; f == nil {
				if f, err = t.solveAgain(ctx, a); err != nil {
					return pair, failedAt(ctx, a.At, err)
				}
			}
			restored[a] = f
		}
		pair[side] = a.in(f)
	}
	t.restored.Store(&restored)
	return pair, nil
}

func (t *Track) solveAgain(ctx context.Context, a *Anchor) (*Frame, error) {
	c := t.family(a.At)
	if err := checkMember(c, a.k); err != nil {
		return nil, err
	}
	f, err := NewFrame(ctx, c, a.Frame.asked)
	if err == nil && !slices.Equal(f.Values, a.Frame.Values) {
		return nil, errChanged
	}
	return f, err
}
