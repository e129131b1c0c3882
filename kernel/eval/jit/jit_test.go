package jit_test

import (
	"testing"

	"metrolab/kernel/eval/jit"
)

func TestAvailable(t *testing.T) {
	if err := jit.Available(); err != nil {
		t.Fatal(err)
	}
}
