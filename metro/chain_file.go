package metro

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strings"

	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/mtx"
	"metrolab/metro/internal/progress"
	"metrolab/metro/numfmt"
	"metrolab/notebooks/atomicfile"
)

// Entries says what the entries of a matrix in a file are.
type Entries int

// The meanings of the entry in row x and column y.
const (
	AsProbabilities Entries = iota + 1 // the probability of a step from x to y, as in [FromMatrix]
	AsRates                            // the rate of jumps from x to y, as in [FromRates]
	AsWeights                          // the weight of the edge from x to y, as in [FromEdges]
)

// ReadChain returns the chain of a matrix in a Matrix Market file, such as scipy.io.mmwrite saves. It
// takes the coordinate and array forms, general or symmetric, and decompresses a file whose name ends in .gz.
// Row 1 of the file is state 0.
//
// Unless told what the entries are, it takes a pattern for the edges of a graph, a matrix with a negative
// diagonal for rates, and any other for probabilities. It fails, naming the line or the entry, if they are not.
func ReadChain(ctx context.Context, path string, as ...Entries) (*Chain, error) {
	if len(as) > 1 || len(as) == 1 && (as[0] < AsProbabilities || as[0] > AsWeights) {
		return nil, fmt.Errorf("metro: ReadChain got the Entries %v: give one of AsProbabilities, AsRates and AsWeights, or none", as)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("metro: %w", err)
	}
	defer func() { _ = file.Close() }()
	c, err := readChain(ctx, file, isGzip(path), as)
	if err != nil && !errors.Is(err, ctx.Err()) {
		err = fmt.Errorf("metro: %s: %s", path, strings.TrimPrefix(err.Error(), "metro: "))
	}
	return c, err
}

func isGzip(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".gz") }

func readChain(ctx context.Context, file io.Reader, compressed bool, as []Entries) (_ *Chain, err error) {
	if compressed {
		if file, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("the name ends in .gz, but the file cannot be decompressed: %w", err)
		}
	}
	header, entries, err := readEntries(ctx, file)
	if err != nil {
		return nil, err
	}
	// The diagonal of probabilities may round to just below 0, but then their rows still sum to 1.
	total, negative := 0.0, false
	for _, e := range entries {
		total, negative = total+e.Value, negative || e.From == e.To && e.Value < 0
	}
	meaning := AsProbabilities
	switch {
	case len(as) > 0:
		meaning = as[0]
	case header.Pattern:
		meaning = AsWeights
	case negative && math.Abs(total/float64(header.Size)-1) > 1e-9:
		meaning = AsRates
	}

	switch meaning {
	case AsRates:
		return chainFromRates(ctx, header.Size, entries)
	case AsWeights:
		for k, e := range entries {
			if entries[k].Value, err = logOfWeight(e.Value); err != nil {
				return nil, fmt.Errorf("the entry in row %d and column %d has %w", e.From+1, e.To+1, err)
			}
		}
		return chainFromLogWeights(ctx, header.Size, entries, true)
	}
	c, err := chainFromProbabilities(ctx, header.Size, entries)
	if errors.Is(err, markov.ErrNotStochastic) {
		err = fmt.Errorf("%w (counting from 0). For weights, counts or rounded probabilities add metro.AsWeights, which divides each row by its sum; for rates, metro.AsRates", err)
	}
	return c, err
}

func readEntries(ctx context.Context, file io.Reader) (mtx.Header, []markov.Entry, error) {
	r, err := mtx.NewReader(file)
	if err != nil {
		return mtx.Header{}, nil, err
	}
	var entries []markov.Entry
	if !r.Array { // which may be mostly zeros
		if err := markov.CheckSize(float64(r.Size), float64(r.Stored)); err != nil {
			return r.Header, nil, err
		}
		entries = slices.Grow(entries, r.Stored)
	}
	err = r.Entries(func(row, col int, value float64) {
		entries = append(entries, markov.Entry{From: int32(row), To: int32(col), Value: value})
	}, func(fraction float64) error {
		if r.Array {
			if err := markov.CheckSize(float64(r.Size), float64(len(entries))); err != nil {
				return err
			}
		}
		return progress.Report(ctx, "reading the matrix", fraction)
	})
	return r.Header, entries, err
}

// WriteMatrixMarket writes the transition matrix M, with its diagonal and all its digits, for scipy.io.mmread
// and [ReadChain]. State 0 is row 1. A removed state stays where it is. M does not hold [Chain.Clock], so the
// chain that is read back counts its time in steps.
//
// It fails, before it writes, if some probability is below 9e-311: a reader would take that for 0.
func (c *Chain) WriteMatrixMarket(w io.Writer) error {
	write, err := c.matrixWriter()
	if err != nil {
		return err
	}
	return write(w)
}

// SaveMatrixMarket writes a file as [Chain.WriteMatrixMarket] does, compressed if its name ends in .gz. The
// file is replaced in one step, so a failure or an interrupt leaves the old one whole.
func (c *Chain) SaveMatrixMarket(path string) error {
	write, err := c.matrixWriter()
	if err != nil {
		return err
	}
	err = atomicfile.Stream(path, func(w io.Writer) error {
		if !isGzip(path) {
			return write(w)
		}
		z := gzip.NewWriter(w)
		if err := write(z); err != nil {
			return err
		}
		return z.Close()
	})
	if err != nil {
		return fmt.Errorf("metro: %w", err)
	}
	return nil
}

// matrixWriter checks that the transition matrix can be written, and returns the function that does so.
func (c *Chain) matrixWriter() (func(io.Writer) error, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	least, holds, count := ieee.Log(grid.LeastAccurate), make([]float64, c.Len()), 0
	for x := range holds {
		if holds[x] = c.M(x, x); holds[x] > 0 {
			count++
		}
		for y, logM := range c.LogMoves(x) {
			if count++; logM < least {
				return nil, fmt.Errorf("metro: M[%d, %d] is %s, which underflows in a file of probabilities: save the logarithms from LogMoves instead", x, y, numfmt.FromLog(logM, 'g', 3))
			}
		}
	}
	row := func(x int) iter.Seq2[int, float64] {
		return func(yield func(int, float64) bool) {
			if holds[x] > 0 && !yield(x, holds[x]) {
				return
			}
			for y, logM := range c.LogMoves(x) {
				if !yield(y, math.Exp(logM)) {
					return
				}
			}
		}
	}
	return func(w io.Writer) error {
		return mtx.Write(w, "The transition matrix, by rows, of the "+c.String(), c.Len(), count, row)
	}, nil
}
