package lab

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"metrolab/metro"
	"metrolab/metro/fig"
)

const (
	// relaxationFrames is the number of times after 0 at which the law is shown.
	relaxationFrames = 50
	// The scale of the law and π ends within this many times the greatest π, so that π stays visible
	// beside a law that is still a spike.
	mostHeadroom = 4
	// lawError bounds the error of a law, in total variation.
	lawError = 1e-10
	// longestTime is the most that Relax takes, in steps.
	longestTime = 1e280
)

// drawRelaxation draws a row of H_t beside π, on one scale.
func (e *explorer) drawRelaxation(c *Controls) *fig.Figure {
	frame, start := askFrame(c), e.askStart(c)
	plane := e.askPlaneNear(c, start)
	surface := askSurface(c, e.chain)

	law := e.law(start, frame)
	var distance, tallest, tallestPi float64
	for state, p := range law.Values {
		if pi := e.limit.Values[state]; !e.removed(state) {
			distance, tallest, tallestPi = distance+math.Abs(p-pi)/2, max(tallest, p), max(tallestPi, pi)
		}
	}
	top := min(max(tallest, tallestPi), mostHeadroom*tallestPi)

	law.Name = "law at time " + typeset(e.times[frame], 6)
	now, limit := drawLaw(law, plane), drawLaw(e.limit, plane)
	both := fig.Panels(now, limit).Resize(800, 400)
	switch {
	case e.chain.Dim() < 2:
		both.YLim(0, 1.05*top) // a flat π stays clear of the frame
	case surface:
		both.ColorLim(0, top).Surface()
	default:
		both.ColorLim(0, top)
	}
	e.markStart(limit, start, plane)
	if distance < lawError {
		return both.Title(fmt.Sprintf("H_{t} at %s: total variation from π is below %s", e.moment(frame), typeset(lawError, 3)))
	}
	return both.Title(fmt.Sprintf("H_{t} at %s: total variation from π is %s", e.moment(frame), typeset(distance, 3)))
}

// drawLaw draws a law, on a plane unless that is nil.
func drawLaw(law *metro.Profile, plane *fig.Plane) *fig.Figure {
	if plane == nil {
		return fig.Profile(law)
	}
	f := fig.Section(law.Chain, law.Values, *plane)
	return f.Title(law.Name + ", " + f.Plot().Title.Text)
}

// stationary returns π as a law.
func stationary(c *metro.Chain) *metro.Profile {
	pi := &metro.Profile{Chain: c, Name: "π", Values: c.Pi(), LogValues: c.LogPi()}
	for state, l := range pi.LogValues {
		if math.IsInf(l, -1) {
			pi.Values[state], pi.LogValues[state] = math.NaN(), math.NaN()
		}
	}
	return pi
}

func (e *explorer) removed(state int) bool { return math.IsNaN(e.limit.Values[state]) }

func (e *explorer) law(start, frame int) *metro.Profile {
	if e.relaxation == nil {
		e.relaxation = Relax(e.spectrum, e.times)
	}
	return LawAt(e.relaxation, start, frame)
}

func askFrame(c *Controls) int { return c.Play("time", 0, relaxationFrames) }

// moment writes the time of a frame, and says if the frames end there before the chain has relaxed.
func (e *explorer) moment(frame int) string {
	text := "t = " + typeset(e.times[frame], 3)
	if e.times[frame] == longestTime/e.chain.Clock() {
		text += ", the longest that can be followed"
	}
	return text
}

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// typeset writes a number for a title, with any power of ten as in 1.93×10³.
func typeset(v float64, digits int) string {
	mantissa, power, scientific := strings.Cut(strconv.FormatFloat(v, 'g', digits, 64), "e")
	if !scientific {
		return mantissa
	}
	exponent, _ := strconv.Atoi(power) // FormatFloat wrote it
	return mantissa + "×10" + superscripts.Replace(strconv.Itoa(exponent))
}

// frameTimes returns 0, and then times from that of one step to eight relaxation times in geometric progression.
func frameTimes(s *metro.Spectrum) []float64 {
	logEnd := math.Log(float64(s.Chain.Len())) * 2 // for a spectrum of zeros alone
	if i := slices.IndexFunc(s.LogValues, func(l float64) bool { return !math.IsInf(l, -1) }); i >= 0 {
		logEnd = math.Log(8) - s.LogValues[i] + math.Log(s.Chain.Clock())
	}
	times := make([]float64, 1+relaxationFrames)
	for k := range relaxationFrames {
		times[1+k] = math.Exp(min(logEnd, math.Log(longestTime)) * float64(k) / (relaxationFrames - 1))
	}
	if math.Exp(logEnd) >= longestTime/2 { // so near that rounding could pass it
		times[relaxationFrames] = longestTime
	}
	for k := range times { // which have been in steps so far
		times[k] /= s.Chain.Clock()
	}
	return times
}
