package kernel

import (
	"strings"
	"testing"

	"metrolab/kernel/jupyter"
)

// overrideParameters declares p, sets it to value and returns what the expression then
// shows, or else the refusal.
func overrideParameters(t *testing.T, declaration, value, expression string) string {
	s := &transcript{language: newLanguage()}
	s.enter(t, `import "time"; type Level uint8; earlier := 1`)
	if failure := s.enter(t, declaration); failure != "" {
		t.Fatal(failure)
	}
	request := jupyter.Cell{Code: ParameterRequest([]Parameter{{"p", value}}), Count: s.count, Silent: true}
	answer, err := s.Execute(t.Context(), request, s)
	if err != nil {
		return err.Error()
	}
	source, _ := answer.Text("text/plain")
	return s.enter(t, source) + s.enter(t, `fmt.Printf("%T %[1]v", `+expression+`)`)
}

func TestParameterValues(t *testing.T) {
	for _, test := range []struct{ declaration, value, expression, want string }{
		{"p := 0.3", "2", "p", "float64 2"},
		{"p := 0.3; f := func() float64 { return p }", "-1e-3", "f()", "float64 -0.001"},
		{"p := 1", "1e6", "p", "int 1000000"},
		{"p := 1", "010", "p", "int 10"},
		{"var p uint64", "18446744073709551615", "p", "uint64 18446744073709551615"},
		{"p := false", "True", "p", "bool true"},
		{"p := 1i", "1-2i", "p", "complex128 (1-2i)"},
		{`p := ""`, "\"; panic(1) //\n `é` ", "p", "string \"; panic(1) //\n `é` "},
		{"const p = 0.3; func half() float64 { return p / 2 }", "1", "half()", "float64 0.5"},
		{"const p = 3", "4", "[p]int{}", "[4]int [0 0 0 0]"},
		{"const p Level = 3", "4", "int(p) + int(^p)", "int 255"},
		{"const p = 'a'", "é", "string(p)", "string é"},
		{"const p = time.Second", "1m30s", "p", "time.Duration 1m30s"},
		{"p := []int{1}", "[16, 32]", "p", "[]int [16 32]"},
		{"p := []int{1}", "", "p", "[]int []"},
		{"var p [2]string", `"a,b",}`, "p", "[2]string [a,b }]"},
	} {
		if got := overrideParameters(t, test.declaration, test.value, test.expression); got != test.want {
			t.Errorf("%s with %q gives %q, want %q", test.declaration, test.value, got, test.want)
		}
	}
}

func TestParameterRefusals(t *testing.T) {
	for _, test := range []struct{ declaration, value, want string }{
		{"p := 1", "0.5", `p has the type int: "0.5" is not a whole number`},
		{"p := 1", "earlier", `"earlier" is not a whole number`},
		{"p := 0.5", "1; panic(1)", "is not a finite number"},
		{"p := 0.5", "0,5", "is not a finite number"},
		{"p := 0.5", "NaN", "is not a finite number"},
		{"var p float32", "1e39", "is not a finite number"},
		{"var p Level", "256", "is not between 0 and 255"},
		{"var p int8", "-129", "is not between -128 and 127"},
		{"p := true", "yes", "is not true or false"},
		{"var p [2]int", "1", "has 1 items, not 2"},
		{"p := []int{1}", "1,x", `"x" is not a whole number`},
		{"p := math.Sin", "math.Cos", "cannot be given as text"},
		{"q, r := 1, 2; func p() {}", "1", `no parameter "p": the cell declares q, r`},
		{"earlier = 2", "1", "declares no variable or constant"},
	} {
		if got := overrideParameters(t, test.declaration, test.value, "p"); !strings.Contains(got, test.want) {
			t.Errorf("%s with %q gives %q, want %q", test.declaration, test.value, got, test.want)
		}
	}
}
