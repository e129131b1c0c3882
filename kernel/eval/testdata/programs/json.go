package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

type (
	Level int
	Temp  float64
	Base  struct {
		ID   int `json:"id"`
		Name string
	}
	hidden struct{ Shown, Name string }
	Tree   struct {
		V    int
		Kids []*Tree          `json:",omitempty"`
		By   map[string]*Tree `json:"by,omitempty"`
	}
	Custom struct{ n int }
	Record struct {
		Base
		hidden
		*Tree
		Level  Level
		Levels map[Level]Temp
		T      Temp      `json:"t,string"`
		When   time.Time `json:",omitzero"`
		Opt    *Base     `json:",omitempty"`
		Zero   Base      `json:",omitzero"`
		Any    any
		Skip   int `json:"-"`
		secret int
		Raw    []byte
		C      Custom
		Pair   [2]Base
	}
)

func (l Level) MarshalText() ([]byte, error) { return []byte(strings.Repeat("*", int(l))), nil }
func (l *Level) UnmarshalText(b []byte) error {
	*l = Level(len(b))
	return nil
}
func (c *Custom) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"<%d>"`, c.n), nil }
func (c *Custom) UnmarshalJSON(b []byte) error {
	if c.n = len(b); c.n == 1 {
		return errors.New("too short")
	}
	return nil
}

func show(v any) {
	data, err := json.Marshal(v)
	fmt.Println(string(data), err)
}

func main() {
	r := Record{Base: Base{1, "a<b"}, hidden: hidden{"s", "n"}, Level: 2, Levels: map[Level]Temp{1: 1.5}, T: 2, Any: []any{Base{}, Level(1)}, Raw: []byte("x")}
	show(r)
	r.Tree, r.Opt = &Tree{V: 1, Kids: []*Tree{{V: 2}, nil}, By: map[string]*Tree{"k": {}}}, &Base{ID: 2}
	show(&r)
	show([]Record(nil))
	show(map[string]any{"r": []Custom{{1}}})
	data, _ := json.MarshalIndent(&r, "", " ")
	back := Record{Skip: 7, secret: 8}
	fmt.Println(json.Unmarshal(data, &back), back.Skip, back.secret, back.C, back.Kids[0].V)
	show(&back)

	var list []Base
	fmt.Println(json.Unmarshal([]byte(`[{"ID": 1, "name": "x", "other": 2}, null]`), &list), list)
	fmt.Println(json.Unmarshal([]byte(`[{"id": "text", "Name": "kept"}]`), &list), list)
	fmt.Println(json.Unmarshal([]byte(`{"C": 1}`), &back))
	fmt.Println(json.Unmarshal([]byte(`{"id": 1`), &back))
	fmt.Println(json.Unmarshal([]byte(`3`), &list))
	fmt.Println(json.Unmarshal([]byte(`{"Opt": null, "Kids": []}`), &back), back.Opt, back.Kids)
	var target any = &Base{}
	fmt.Println(json.Unmarshal([]byte(`{"id": 9}`), &target), target)

	d := json.NewDecoder(strings.NewReader(`{"Any": 1.50} {"Nope": 1}`))
	d.UseNumber()
	d.DisallowUnknownFields()
	fmt.Println(d.Decode(&back), back.Any)
	fmt.Println(d.Decode(&back))
	e := json.NewEncoder(os.Stdout)
	e.SetEscapeHTML(false)
	fmt.Println(e.Encode(r.Base))
	loop := &Tree{}
	loop.Kids = []*Tree{loop}
	_, err := json.Marshal(loop)
	fmt.Println(err != nil)
}
