package compare

import (
	"slices"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// SameValue reports whether two frames show one value under the same settings, as far as a check can tell.
func SameValue(a, b panel.Frame) bool {
	a.Notes, b.Notes = nil, nil
	return a.Stale == b.Stale && compareOutputs(a.Parts(), b.Parts(), nil) == nil
}

// takePanelsApart replaces the panels of a cell's two runs by outputs that can be compared one to one.
// The nth panel of one run stands for the nth of the other.
func takePanelsApart(stored, fresh []*ipynb.Output) (was, is []*ipynb.Output) {
	var likeStored []func(panel.Frame) []*ipynb.Output
	for _, output := range stored {
		frame, _ := panel.Read(output) // One that cannot be read is compared as it stands.
		caption, isOld := oldCaption(output)
		switch {
		case frame != nil:
			parts := panel.Frame.Parts
			if frame.Stale && frame.Value != nil { // The notes are of a later call than the value and the state.
				parts = partsWithoutNotes
			}
			was, likeStored = append(was, parts(*frame)...), append(likeStored, parts)
		case isOld:
			was = append(was, output)
			likeStored = append(likeStored, func(f panel.Frame) []*ipynb.Output { return oldOutputs(f, caption) })
		default:
			was = append(was, output)
		}
	}
	for _, output := range fresh {
		switch frame, _ := panel.Read(output); {
		case frame == nil:
			is = append(is, output)
		case len(likeStored) == 0:
			is = append(is, frame.Parts()...)
		default:
			is, likeStored = slices.Concat(is, likeStored[0](*frame)), likeStored[1:]
		}
	}
	return was, is
}

func partsWithoutNotes(f panel.Frame) []*ipynb.Output {
	f.Notes = nil
	return f.Parts()
}
