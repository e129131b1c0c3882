package mtx

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"strconv"
)

// Write writes a matrix with a given size and count of entries in the form "coordinate real general", with
// all the digits of each value, under one line of comment.
func Write(w io.Writer, comment string, size, count int, entries func(row int) iter.Seq2[int, float64]) error {
	out := bufio.NewWriterSize(w, 1<<16) // which keeps its first error for Flush
	_, _ = fmt.Fprintf(out, "%%%%MatrixMarket matrix coordinate real general\n%% %s\n%d %[2]d %d\n", comment, size, count)
	var line []byte
	for row := range size {
		line = append(strconv.AppendInt(line[:0], int64(row+1), 10), ' ')
		shared := len(line)
		for col, value := range entries(row) {
			line = append(strconv.AppendInt(line[:shared], int64(col+1), 10), ' ')
			line = append(strconv.AppendFloat(line, value, 'g', -1, 64), '\n')
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
