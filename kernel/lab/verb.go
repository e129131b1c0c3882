package lab

import (
	"context"
	"time"

	"github.com/google/uuid"

	"metrolab/kernel/lab/host"
	"metrolab/metro"
)

// Context returns the context of the running cell, for calling the functions
// of package metro when their errors are wanted as values.
func Context() context.Context { return host.Get().Context() }

// verb does work for a cell.
func verb[T any](work func(context.Context) (T, error)) T {
	bar := progressBar{next: time.Now().Add(progressDelay)}
	defer bar.remove()
	result, err := work(metro.WithProgress(Context(), bar.report))
	if err != nil {
		host.Get().Fail(err)
	}
	return result
}

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
)

// A progressBar appears only if the work is slow.
type progressBar struct {
	id   string
	next time.Time
}

func (b *progressBar) report(stage string, fraction float64) {
	now := time.Now()
	if now.Before(b.next) {
		return
	}
	b.next = now.Add(progressInterval)
	if state := (host.Progress{Stage: stage, Fraction: fraction}); b.id == "" {
		b.id = uuid.NewString()
		host.Get().Display(b.id, state)
	} else {
		host.Get().Update(b.id, state)
	}
}

func (b *progressBar) remove() {
	if b.id != "" {
		host.Get().Update(b.id, host.Progress{Done: true})
	}
}
