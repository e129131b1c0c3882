package format

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// The limits of a brief form. They are chosen for ease of reading, and nothing
// depends on their values.
const (
	briefItems  = 100    // a longer list is cut
	briefEnds   = 10     // to this many items at each end
	briefText   = 5000   // bytes of one text
	briefBytes  = 20_000 // of the whole
	briefDepth  = 12     // of nesting, which also ends a cycle of pointers
	briefColumn = 100    // a wider list of composite values takes a line for each
)

// Brief renders x for a reader: with field names and quoted strings, following
// pointers, and abbreviated where it is huge. A type's own String or Error
// method is used.
func Brief(x any) string {
	v := dyn.Unbox(x)
	if v.T != nil && v.T.Kind() == reflect.String && methodFor(v.T, 'v', false) == "" && strings.Contains(v.V.String(), "\n") {
		return abbreviate(v.V.String())
	}
	room := briefBytes
	text := brief(v, 0, &room)
	if t := machine.Current(); t != nil {
		t.Poll() // fmt turns the failure of a String method into text.
	}
	return text
}

func abbreviate(text string) string {
	if len(text) <= briefText {
		return text
	}
	return fmt.Sprintf("%s… (%d bytes in all)", strings.ToValidUTF8(text[:briefText], ""), len(text))
}

func brief(v dyn.Value, depth int, room *int) (text string) {
	switch {
	case v.T == nil:
		return "<nil>"
	case depth > briefDepth:
		return "…"
	case v.T.Kind() == reflect.Interface:
		return brief(dyn.Unbox(v.V.Interface()), depth, room)
	case methodFor(v.T, 'v', false) != "":
		text = abbreviate(Sprint(v.Any()))
	default:
		inner := func(w dyn.Value) string { return brief(w, depth+1, room) }
		switch v.T.Kind() {
		case reflect.Struct:
			v = v.Addressable()
			fields := v.T.Fields()
			return briefList("{", "}", len(fields), room, func(i int) string { return fields[i].Name + ":" + inner(v.Field(fields[i])) })
		case reflect.Slice, reflect.Array:
			return briefList("[", "]", v.V.Len(), room, func(i int) string { return inner(v.Index(i)) })
		case reflect.Map:
			keys, values := sortedEntries(v)
			return briefList("map[", "]", len(keys), room, func(i int) string { return inner(keys[i]) + ":" + inner(values[i]) })
		case reflect.Pointer:
			if v.V.IsNil() {
				return "<nil>"
			}
			return "&" + inner(v.Deref())
		case reflect.Func, reflect.Chan:
			if text = v.T.Name; v.V.IsNil() {
				text = "(" + text + ")(nil)"
			}
		case reflect.String:
			text = strconv.Quote(abbreviate(v.V.String()))
		default:
			text = Sprint(v.Any())
		}
	}
	*room -= len(text)
	return text
}

func briefList(begin, end string, n int, room *int, item func(int) string) string {
	var items []string
	cut, nested := false, false
	for i := 0; i < n; i++ {
		if *room -= 2; *room < 0 {
			items, cut = append(items, "…"), true
			break
		}
		if n > briefItems && i == briefEnds {
			items, cut, i = append(items, "…"), true, n-briefEnds
		}
		text := item(i)
		items, nested = append(items, text), nested || strings.HasSuffix(text, "]") || strings.HasSuffix(text, "}") || strings.HasSuffix(text, " items)")
	}
	text := strings.Join(items, " ")
	if nested && len(text) > briefColumn {
		text = strings.ReplaceAll(strings.Join(items, "\n"), "\n", "\n ")
	}
	if cut {
		end += fmt.Sprintf(" (%d items)", n)
	}
	return begin + text + end
}
