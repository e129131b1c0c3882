package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

const dynPath = "metrolab/kernel/eval/dyn"

// An adapter is a generated type that forwards a set of methods.
type adapter struct {
	name    string
	methods methodSet
}

// adapters writes a type for each set of methods that compiled code may ask of
// a value of a cell's type, and the list of its type assertions.
//
// Each type embeds one other and has no more fields, down to dyn.Box. So all have
// the layout of a Box, and package dyn casts a Box to any of them.
func adapters(all []*types.Package, assertions []assertion) ([]byte, error) {
	f := new(file)
	f.printf("// Boxed names the field of an adapter, which may have a method called Box.\ntype Boxed = %s.Box\n\n", f.use(dynPath))
	api, written := newAPI(all), []adapter{{name: "Boxed"}}
	assertions = slices.DeleteFunc(assertions, func(a assertion) bool { return !api.canSucceed(a) })
	for _, iface := range api.interfaces {
		sets, count := api.combinations(iface, assertions), 0
		slices.SortStableFunc(sets, func(a, b methodSet) int { return len(a) - len(b) })
		for _, methods := range sets {
			if slices.ContainsFunc(written, func(a adapter) bool { return a.methods.equal(methods) }) {
				continue
			}
			a := adapter{fmt.Sprintf("adapt_%s_%d", identifier(types.TypeString(iface.Type(), nil)), count), methods}
			f.adapter(a, written)
			written, count = append(written, a), count+1
		}
	}
	f.printf("func adapters() %s.Adapters {\nreturn %[1]s.Adapters{\nAll: []%[1]s.Adapter{\n", f.use(dynPath))
	for _, a := range written[1:] {
		f.printf("%s{},\n", a.name)
	}
	f.printf("},\nAssertions: []%s.Assertion{\n", f.use(dynPath))
	for _, a := range assertions {
		f.printf("{From: dyn.For[%s](), To: dyn.For[%s]()},\n", a.from.text(f.typeText), a.to.text(f.typeText))
	}
	f.printf("},\n}\n}\n")
	return f.source()
}

// adapter writes a as a struct that embeds the earlier adapter which has the most
// of its methods, and declares the rest.
func (f *file) adapter(a adapter, earlier []adapter) {
	base := earlier[0]
	for _, e := range earlier {
		if len(e.methods) > len(base.methods) && a.methods.includes(e.methods) {
			base = e
		}
	}
	f.printf("type %s struct{ %s }\n\n", a.name, base.name)
	for _, name := range a.methods.without(base.methods).names() {
		f.forward(a.name, name, a.methods[name])
	}
}

// forward writes a method that calls that of the boxed value.
func (f *file) forward(receiver, name string, signature *types.Signature) {
	var params, args, results []string
	for i := range signature.Params().Len() {
		t, arg := f.typeText(signature.Params().At(i).Type()), fmt.Sprint("p", i)
		if signature.Variadic() && i == signature.Params().Len()-1 {
			params, args = append(params, arg+" ..."+t[len("[]"):]), append(args, arg+"...")
		} else {
			params, args = append(params, arg+" "+t), append(args, arg)
		}
	}
	for v := range signature.Results().Variables() {
		results = append(results, f.typeText(v.Type()))
	}
	text, keyword := fmt.Sprintf("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", ")), "return "
	if len(results) == 0 {
		keyword = ""
	}
	// Inlined, the body would be repeated in every adapter that embeds this one.
	f.printf("//go:noinline\nfunc (a %s) %s%s {\n%sdyn.Bound[func%[3]s](a.Boxed, %[2]q)(%[5]s)\n}\n\n", receiver, name, text, keyword, strings.Join(args, ", "))
}
