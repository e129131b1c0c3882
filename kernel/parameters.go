package kernel

import (
	"fmt"
	"strconv"
	"strings"

	"metrolab/kernel/eval/override"
	"metrolab/kernel/jupyter"
)

// parameterMark begins a request for parameters. Quoted names and values follow.
const parameterMark = "%parameters "

// A Parameter is a new value, as text, for a variable or a constant.
type Parameter struct{ Name, Value string }

// ParameterRequest returns a user expression to evaluate just after the cell that
// declares the parameters. The kernel checks each value against its name's type,
// and answers with the source of a cell that sets them all. Nothing is changed.
func ParameterRequest(parameters []Parameter) string {
	lines := make([]string, len(parameters))
	for i, p := range parameters {
		lines[i] = strconv.Quote(p.Name) + " " + strconv.Quote(p.Value)
	}
	return parameterMark + strings.Join(lines, "\n")
}

// answerParameters serves a ParameterRequest, less its mark, about the cell with
// the given execution count.
func (l *language) answerParameters(request string, count int) (jupyter.Bundle, error) {
	source := []string{"// Parameters"}
	for line := range strings.Lines(request) {
		var p Parameter
		if _, err := fmt.Sscanf(line, "%q %q", &p.Name, &p.Value); err != nil {
			return jupyter.Bundle{}, usageError("%.80q is not a quoted name and a quoted value", line)
		}
		code, err := override.Code(l.session, fmt.Sprint("cell ", count), p.Name, p.Value)
		if err != nil {
			return jupyter.Bundle{}, usageError("%v", err)
		}
		source = append(source, code)
	}
	return jupyter.Text(strings.Join(source, "\n")), nil
}
