package bridge

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"strings"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/format"
	"metrolab/kernel/eval/machine"
)

func (b *Bridge) addFmt(t Table) {
	write := func(w io.Writer, text string) (int, error) { return w.Write([]byte(text)) }
	for suffix, sprint := range map[string]func(...any) string{"": format.Sprint, "ln": format.Sprintln} {
		t["fmt.Sprint"+suffix] = sprint
		t["fmt.Print"+suffix] = func(a ...any) (int, error) { return write(b.Stdout(), sprint(a...)) }
		t["fmt.Fprint"+suffix] = func(w io.Writer, a ...any) (int, error) { return write(w, sprint(a...)) }
		t["fmt.Append"+suffix] = func(dst []byte, a ...any) []byte { return append(dst, sprint(a...)...) }
	}
	t["fmt.Sprintf"] = format.Sprintf
	t["fmt.Errorf"] = format.Errorf
	t["fmt.Printf"] = func(f string, a ...any) (int, error) { return write(b.Stdout(), format.Sprintf(f, a...)) }
	t["fmt.Fprintf"] = func(w io.Writer, f string, a ...any) (int, error) { return write(w, format.Sprintf(f, a...)) }
	t["fmt.Appendf"] = func(dst []byte, f string, a ...any) []byte { return append(dst, format.Sprintf(f, a...)...) }

	for suffix, fscan := range map[string]func(io.Reader, ...any) (int, error){"": fmt.Fscan, "ln": fmt.Fscanln} {
		t["fmt.Scan"+suffix] = func(a ...any) (int, error) { return fscan(b.file(os.Stdin), scanTargets(a)...) }
		t["fmt.Fscan"+suffix] = func(r io.Reader, a ...any) (int, error) { return fscan(r, scanTargets(a)...) }
		t["fmt.Sscan"+suffix] = func(s string, a ...any) (int, error) { return fscan(strings.NewReader(s), scanTargets(a)...) }
	}
	t["fmt.Scanf"] = func(f string, a ...any) (int, error) { return fmt.Fscanf(b.file(os.Stdin), f, scanTargets(a)...) }
	t["fmt.Fscanf"] = func(r io.Reader, f string, a ...any) (int, error) { return fmt.Fscanf(r, f, scanTargets(a)...) }
	t["fmt.Sscanf"] = func(s, f string, a ...any) (int, error) { return fmt.Sscanf(s, f, scanTargets(a)...) }
}

func scanTargets(args []any) []any {
	targets := make([]any, len(args))
	for i, x := range args {
		if scanner, ok := dyn.As[fmt.Scanner](x); ok {
			targets[i] = scanner
		} else {
			targets[i] = unboxed(x)
		}
	}
	return targets
}

// unboxed returns x as a value of its host type.
func unboxed(x any) any {
	if x == nil {
		return nil
	}
	return dyn.Unbox(x).V.Interface()
}

// addLog gives cells a standard logger of their own.
func (b *Bridge) addLog(t Table) {
	std := log.New(b.Stderr(), "", log.LstdFlags)
	t["log.Default"] = func() *log.Logger { return std }
	for _, name := range []string{"Flags", "Output", "Prefix", "SetFlags", "SetOutput", "SetPrefix", "Writer"} {
		t["log."+name] = reflect.ValueOf(std).MethodByName(name).Interface()
	}
	for name, then := range map[string]func(text string){
		"Print": func(string) {},
		"Panic": func(text string) { machine.Raise(text) },
		"Fatal": func(text string) { exit(errors.New("log.Fatal: " + strings.TrimSuffix(text, "\n"))) },
	} {
		emit := func(l *log.Logger, text string) {
			_ = l.Output(1, text) // as the real ones do
			then(text)
		}
		for suffix, sprint := range map[string]func(...any) string{"": format.Sprint, "ln": format.Sprintln} {
			t["log."+name+suffix] = func(a ...any) { emit(std, sprint(a...)) }
			t["log.Logger."+name+suffix] = func(l *log.Logger, a ...any) { emit(l, sprint(a...)) }
		}
		t["log."+name+"f"] = func(f string, a ...any) { emit(std, format.Sprintf(f, a...)) }
		t["log.Logger."+name+"f"] = func(l *log.Logger, f string, a ...any) { emit(l, format.Sprintf(f, a...)) }
	}
}
