// Package fig draws chains, runs and plain data, on gonum/plot.
//
// One call gives a finished [Figure]. Its methods change it and return it, so they chain:
//
//	fig.Line(n, gaps).Named("gap").XLabel("N").LogX().LogY().Save("gaps.pdf")
//
// # Errors
//
// No constructor returns an error or panics. A figure carries the first bad input that it was
// given, and reports it from [Figure.Err], [Figure.PNG], [Figure.SVG], [Figure.PDF] and [Figure.Save].
//
// # Conventions
//
// Sizes are in CSS pixels, 96 to the inch. Data are copied, so a figure shows them as they were when
// it was made. NaN and infinite points leave a gap in a line, as do points that are not positive
// on a logarithmic axis. In a heat map NaN is grey, and an infinity takes the colour at its end of
// the scale. The background is opaque, and the same figure always gives the same bytes.
//
// Text may hold Greek letters, Unicode superscripts and subscripts, and the forms x^{-2} and λ_{max}.
package fig
