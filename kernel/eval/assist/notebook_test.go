package assist

import (
	"context"
	"fmt"
	"io"
	"strings"

	"metrolab/kernel/eval"
	"metrolab/kernel/symbols"
)

// A notebook is a session that keeps what its cells print and show.
type notebook struct {
	*eval.Session
	stdout strings.Builder
	shown  any
	count  int
}

func newNotebook() *notebook {
	n := new(notebook)
	n.Session = eval.NewSession(symbols.Catalog(), n)
	return n
}

func (n *notebook) Stdout() io.Writer                        { return &n.stdout }
func (n *notebook) Stderr() io.Writer                        { return io.Discard }
func (n *notebook) ReadLine(context.Context) (string, error) { return "", io.EOF }

func (n *notebook) run(ctx context.Context, code string) error {
	n.count++
	return n.Run(ctx, fmt.Sprint("cell ", n.count), code, func(value any) { n.shown = value })
}
