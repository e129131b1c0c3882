package mistake

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"metrolab/kernel/eval/machine"
)

func TestARepeatedCallKeepsItsFirstAndLastRecords(t *testing.T) {
	var records table
	const calls = 10 * maxPerCall
	var want, got []uint64
	for i := range uint64(calls) {
		if records.add(record{value: i}, &machine.Site{Offset: 1}); i < maxPerCall/2 || i >= calls-maxPerCall/2 {
			want = append(want, i)
		}
	}
	for _, r := range records.all() {
		got = append(got, r.value)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the table has %v, want %v", got, want)
	}
}

func TestReturnedSince(t *testing.T) {
	before, after := errors.New("before"), errors.New("after")
	noteError(before, nil, nil)
	mark := Now()
	noteError(after, nil, nil)
	for err, want := range map[error]bool{before: false, after: true, fmt.Errorf("wrapped: %w", after): true, errors.New("after"): false} {
		if got := ReturnedSince(mark, err); got != want {
			t.Errorf("%q was returned since the mark: %t, want %t", err, got, want)
		}
	}
}

func TestFingerprintsAreThoseOfCopies(t *testing.T) {
	type value struct {
		flag bool
		data []int
	}
	of := func(v value) uint64 { return fingerprint(reflect.ValueOf(v)) }
	a, b := value{true, []int{1}}, value{true, []int{1}}
	if copied := a; of(copied) != of(a) || of(a) == of(b) {
		t.Errorf("a value, its copy and an equal value have %x, %x and %x", of(a), of(copied), of(b))
	}
}
