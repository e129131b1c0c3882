package compare

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/gif"
	_ "image/jpeg" // for image.Decode
	_ "image/png"  // likewise
	"slices"
)

// A colour is rounded to one of 256 levels, so an error in the last bits of a number moves
// it by one level at most, and only in the rare pixel that lies on the boundary between two.
// Any more is a change that the reader could be meant to see, such as one spin of a lattice.
const (
	level           = 0x101 // in the 16 bits of color.Color
	pixelsPerChange = 1000  // at least
)

func isPicture(mime string) bool {
	return mime == "image/png" || mime == "image/gif" || mime == "image/jpeg"
}

// comparePictures says how two pictures in base64 differ, or returns "".
func comparePictures(stored, fresh string) string {
	was, wasDelays, err := decode(stored)
	if err != nil {
		return "the stored one cannot be read: " + err.Error()
	}
	is, isDelays, err := decode(fresh)
	switch {
	case err != nil:
		return "the fresh one cannot be read: " + err.Error()
	case len(was) != len(is):
		return fmt.Sprintf("it had %d frames, and has %d", len(was), len(is))
	case !slices.Equal(wasDelays, isDelays):
		return "its frames are shown for other times"
	}
	for i := range was {
		if problem := compareFrames(was[i], is[i]); problem != "" && len(was) > 1 {
			return fmt.Sprintf("in frame %d, %s", i+1, problem)
		} else if problem != "" {
			return problem
		}
	}
	return ""
}

func decode(text string) (frames []image.Image, delays []int, err error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, nil, err
	}
	first, format, err := image.Decode(bytes.NewReader(data))
	if err != nil || format != "gif" {
		return []image.Image{first}, nil, err
	}
	film, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		return nil, nil, err
	}
	for _, frame := range film.Image {
		frames = append(frames, frame)
	}
	return frames, film.Delay, nil
}

func compareFrames(stored, fresh image.Image) string {
	bounds := stored.Bounds()
	if bounds != fresh.Bounds() {
		return fmt.Sprintf("it was %d × %d pixels, and is %d × %d", bounds.Dx(), bounds.Dy(), fresh.Bounds().Dx(), fresh.Bounds().Dy())
	}
	var changed, largest int
	var region image.Rectangle
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			r0, g0, b0, a0 := stored.At(x, y).RGBA()
			r1, g1, b1, a1 := fresh.At(x, y).RGBA()
			change := max(distance(r0, r1), distance(g0, g1), distance(b0, b1), distance(a0, a1))
			if change == 0 {
				continue
			}
			changed, region = changed+1, region.Union(image.Rect(x, y, x+1, y+1))
			largest = max(largest, change)
		}
	}
	pixels := bounds.Dx() * bounds.Dy()
	if largest <= level && changed <= pixels/pixelsPerChange {
		return ""
	}
	return fmt.Sprintf("%d of %d pixels changed, between %v and %v from the top left", changed, pixels, region.Min, region.Max)
}

func distance(a, b uint32) int { return int(max(a, b) - min(a, b)) }
