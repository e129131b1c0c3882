package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// An invocation is the command line as one command sees it.
type invocation struct {
	args  []string // without the command's name
	named bool     // false if the command runs by default
}

// A usageError is a mistake in the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error {
	return usageError(fmt.Sprintf(format, args...))
}

// newFlags returns a set that leaves all printing to dispatch.
func newFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("metrolab", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags
}

// pathFlag defines an option that takes a path. An empty one, which is what an
// unset shell variable gives, is refused.
func pathFlag(flags *pflag.FlagSet, name, shorthand string, path *string) {
	flags.FuncP(name, shorthand, "", func(value string) error {
		if value == "" {
			return errors.New("the path is empty")
		}
		*path = value
		return nil
	})
}

// parse sets the flags, which may come before or after the operands, and returns
// the operands, of which there must be between least and most.
func (in invocation) parse(flags *pflag.FlagSet, least, most int) ([]string, error) {
	if err := flags.Parse(doubleDashes(flags, in.args)); errors.Is(err, pflag.ErrHelp) {
		return nil, err
	} else if err != nil {
		return nil, usageError(err.Error())
	}
	operands := flags.Args()
	if len(operands) < least {
		return nil, usageError("an argument is missing")
	}
	if len(operands) > most {
		return operands, usagef("unexpected argument %q", operands[most])
	}
	return operands, nil
}

// doubleDashes lets a long option be written with one dash, as Go's own tools do. pflag would read
// -output=a.html as -o with the value "utput=a.html".
func doubleDashes(flags *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg == "--" {
			break
		}
		option, dashed := strings.CutPrefix(arg, "-")
		if name, _, _ := strings.Cut(option, "="); dashed && flags.Lookup(name) != nil {
			args[i] = "-" + arg
		}
	}
	return args
}
