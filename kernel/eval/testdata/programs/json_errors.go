package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"time"
)

type (
	Kelvin float64
	Spin   int8
	Tag    string
	Octet  uint8
	Flag   bool
	Phase  complex128
	Rule   func()
	Letter rune
	Both   int
	Strict struct{ N int }
	Site   struct {
		X, Y int
		T    Kelvin `json:"temp"`
	}
	inner      struct{ Deep int }
	Shape      interface{ Area() float64 }
	Box[T any] struct{ V T }
	Model      struct {
		Site
		*inner
		Sites  []Site
		Temps  []Kelvin
		Grid   [2][]Spin
		ByName map[Tag]*Site
		BySpin map[Spin]Kelvin
		ByRune map[Letter]int
		ByFlag map[Flag]int `json:",omitzero"`
		Quoted Kelvin       `json:",string"`
		Maybe  *Spin        `json:",string"`
		Nested Site         `json:",string"`
		L      Letter
		P      *Letter
		S      Strict
		Bytes  []Octet
		When   time.Time
		Point  image.Point
		Raw    json.RawMessage
		N      json.Number
		Shape  Shape
		Any    any
		Box    Box[Spin]
		Anon   struct{ K Kelvin }
		Last   int
	}
	Node struct {
		Next *Node
		List []*Node
		Map  map[string]*Node
	}
	Faulty  struct{}
	Garbled struct{}
)

func (l Letter) MarshalText() ([]byte, error) {
	if l == '!' {
		return nil, errors.New("no letter")
	}
	return fmt.Appendf(nil, "%q", rune(l)), nil
}

func (l *Letter) UnmarshalText(text []byte) error {
	if len(text) != 1 {
		return errors.New("not one letter")
	}
	*l = Letter(text[0])
	return nil
}

func (s *Strict) UnmarshalJSON(data []byte) error {
	type plain Strict
	return json.Unmarshal(data, (*plain)(s))
}

func (Both) MarshalText() ([]byte, error)        { return []byte("marshalled"), nil }
func (Both) AppendText(b []byte) ([]byte, error) { return append(b, "appended"...), nil }
func (Faulty) MarshalJSON() ([]byte, error)      { return nil, errors.New("faulty") }
func (*Garbled) MarshalJSON() ([]byte, error)    { return []byte("{"), nil }

func report(err error) {
	fmt.Printf("%T %v\n", err, err)
	if e, ok := err.(*json.UnmarshalTypeError); ok {
		fmt.Printf("\t%q %q %q %s %d\n", e.Value, e.Struct, e.Field, e.Type.Name(), e.Offset)
	}
}

func show(v any) {
	data, err := json.Marshal(v)
	fmt.Println(string(data))
	report(err)
}

const members = `"X": "a"|"TEMP": true, "y": []|"Deep": 1|"Sites": [{}, {"temp": "hot"}]|"Sites": {}|"Sites": [3]|"Temps": [1, "x", 3]
"Grid": [[1], [2, 300], [4]]|"Grid": [[1]]|"ByName": {"a/b": {"X": 1.5}, "c": null}|"ByName": []|"BySpin": {"1": 2, "x": 3, "4": 5}
"BySpin": {"999": "v"}|"ByRune": {"a": 1, "bc": 2, "d": 3}|"ByFlag": {"true": 1}|"Quoted": "2.5", "Maybe": "3"|"Quoted": 2.5|"Quoted": "x"
"Maybe": "300"|"Maybe": 1|"Maybe": null|"Nested": {"X": 4}|"L": "a", "P": "b"|"L": "ab"|"L": 1|"P": {}|"L": null, "P": null|"S": {"N": 2}
"S": {"N": "two"}|"S": 3|"Bytes": "AQI="|"Bytes": "!"|"Bytes": [1, 256]|"When": "never"|"Point": {"X": "x"}|"Point": 1|"Raw": [1,  2]
"N": 1e400|"N": "n"|"Shape": {}|"Shape": null|"Any": [1, {"a": 1e400}]|"Box": {"V": 1.5}|"Anon": {"K": []}
"Box": {"V": 1}, "Box": {}, "Sites": [{"X": 1}], "Sites": [{"Y": 2}]|"Sites": [{"Z": 1}], "X": "a"|"Any": 1.50, "Point": {"Z": 1}`

func main() {
	for member := range strings.FieldsFuncSeq(members, func(r rune) bool { return r == '|' || r == '\n' }) {
		document := ` {` + member + `, "Last": 7} `
		fmt.Println(document)
		var m, strict Model
		report(json.Unmarshal([]byte(document), &m))
		show(m)
		d := json.NewDecoder(strings.NewReader(document))
		d.DisallowUnknownFields()
		d.UseNumber()
		report(d.Decode(&strict))
		fmt.Println(strict.Any, strict.Last)
	}

	var site Site
	var letter Letter
	var none *Site
	for _, target := range []any{site, none, nil, &letter, new([]Site), new(map[Tag]Spin), new(Box[Spin]), &none, &[]any{&site, &letter}} {
		for _, document := range []string{`[{"X": 1, "Y": ""}, "q"]`, `{"V": 1e3}`, `null`, `{`} {
			report(json.Unmarshal([]byte(document), target))
		}
	}
	fmt.Println(site, letter, none)

	var plain map[string]any
	stream := json.NewDecoder(strings.NewReader(`{"a": 1.0} [{"X": 1}, {"X": 2}]`))
	report(stream.Decode(&plain))
	fmt.Println(plain)
	fmt.Println(stream.Token())
	for stream.More() {
		fmt.Println(stream.Decode(&site), site)
	}

	ring, list, table := &Node{}, &Node{}, &Node{}
	ring.Next, list.List, table.Map = ring, []*Node{list}, map[string]*Node{"self": table}
	for _, v := range []any{
		Faulty{}, &Faulty{}, []Faulty{{}}, Garbled{}, &Garbled{}, []Garbled{{}}, Letter('!'), map[Letter]int{'!': 1}, map[Both]Both{1: 2},
		Phase(1), Box[Rule]{}, Box[[]Phase]{[]Phase{1}}, Box[chan Spin]{}, map[Site]int{{}: 1}, map[Kelvin]int{1.5: 1}, map[Flag]Site{}, Kelvin(math.NaN()),
		ring, list, *list, table, table.Map, Box[json.RawMessage]{json.RawMessage("{")},
	} {
		show(v)
	}
	fmt.Printf("%T %T\n", Box[json.RawMessage]{}, map[Tag]json.RawMessage{})
}
