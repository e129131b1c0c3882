package kernel

import (
	"errors"
	"strings"
	"testing"

	"metrolab/kernel/eval/lower"
	"metrolab/kernel/jupyter"
)

// failure runs a cell that must fail, and returns its traceback.
func (s *transcript) failure(t *testing.T, code string) string {
	s.count++
	_, err := s.Execute(t.Context(), jupyter.Cell{Code: code, Count: s.count}, s)
	failed, ok := errors.AsType[*jupyter.Error](err)
	if !ok {
		t.Fatalf("%q gives the error %v", code, err)
	}
	return strings.Join(failed.Traceback, "\n")
}

func TestTargetKeepsItsEnergy(t *testing.T) {
	const results = `fmt.Sprint(lab.Gap(lab.Grid(20, a.On(-3, 3))), lab.Sample(a, metro.Walk{Steps: 200, Chains: 2, Seed: 1}).Summary())`
	for _, policy := range []lower.Policy{lower.WhenHot, lower.Never, lower.AtOnce} {
		s := &transcript{language: newLanguage()}
		s.session.Policy = policy
		before := s.enter(t, "func U(x float64) float64 { return x * x / 2 }\na := metro.Boltzmann(U, 1)\n"+results)
		if !strings.HasPrefix(before, `"0.0`) && !strings.HasPrefix(before, "0.0") {
			t.Fatalf("the results do not begin with a gap: %s", before)
		}
		if after := s.enter(t, "func U(x float64) float64 { return 5 * x * x }\n"+results); after != before {
			t.Errorf("a new U changed the results from\n%s\nto\n%s", before, after)
		}
		if fresh := s.enter(t, "a := metro.Boltzmann(U, 1)\n"+results); fresh == before {
			t.Errorf("a new target has the old results: %s", fresh)
		}
	}
}

func TestFailureOfAVerbOrADisplayNamesTheMistake(t *testing.T) {
	s := &transcript{language: newLanguage()}
	s.enter(t, `t := metro.Density(math.Exp).On(1, 0)
bad := fig.Line([]float64{1, 2, 3}, []float64{1, 2})
flat := metro.Density(func(x []float64) float64 { return 1 })
m := ising.Square(1)
far := metro.Cell(7)
film := fig.Animate()
good := metro.Density(math.Exp).On(0, 1)`)
	for code, want := range map[string]string{
		"lab.Grid(10, t)":                         "cell 1, line 1, where the mistake was made",
		"fig.Hist([]float64{0, 1}).Against(t)":    "cell 1, line 1, where the mistake was made",
		"bad":                                     "cell 1, line 2, where the mistake was made",
		"lab.Show(bad.Title(`t`))":                "cell 1, line 2, where the mistake was made",
		"lab.Sample(flat, metro.Walk{})":          "cell 1, line 3, where the mistake was made",
		"lab.Ising(m.At(2), ising.Plan{})":        "cell 1, line 4, where the mistake was made",
		"lab.HittingTime(lab.Grid(4, good), far)": "cell 1, line 5, where the metro.Region was made",
		"film":                       "cell 1, line 6, where the mistake was made",
		"lab.Grid(-1, good)":         "",
		"lab.Grid(4, good.On(1, 0))": "",
		"n := ising.Square(2)\nn.T = -1\nn = n.Field(1)\nlab.Ising(n, ising.Plan{})": "",
	} {
		if got := s.failure(t, code); !strings.Contains(got, want) || want == "" && strings.Contains(got, "was made") {
			t.Errorf("%q fails with\n%s\nwant %q", code, got, want)
		}
	}
}

func TestDisplayMethodThatShowsItsReceiver(t *testing.T) {
	s := &transcript{language: newLanguage()}
	for code, want := range map[string]string{
		"type D struct{}\nfunc (d D) Display() any { lab.Show(d); return 1 }\nD{}":                     "D.Display calls itself without end",
		"type S struct{}\nfunc (s S) Summary() metro.Table { lab.Show(s); return metro.Table{} }\nS{}": "S.Summary calls itself without end",
	} {
		if got := s.failure(t, code); !strings.Contains(got, want) {
			t.Errorf("%q fails with\n%s\nwant %q", code, got, want)
		}
	}
}
