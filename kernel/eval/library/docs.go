package library

import (
	"encoding/json"
	"go/types"
	"io/fs"
	"slices"
)

// DocsExt ends the name of a file of doc comments.
const DocsExt = ".docs"

// Docs holds the comments of a package: under "" its own, under "Name" that of a
// declaration, and under "Type.Name" that of a field or a method.
type Docs map[string]string

// Doc returns the comment on an imported package or on something that it
// declares, or "" if the catalog has none.
func (l *Library) Doc(obj types.Object) string {
	if name, ok := obj.(*types.PkgName); ok {
		return l.docs(name.Imported())[""]
	}
	if obj.Pkg() == nil {
		return ""
	}
	docs, scope := l.docs(obj.Pkg()), obj.Pkg().Scope()
	if len(docs) == 0 || scope.Lookup(obj.Name()) == obj {
		return docs[obj.Name()]
	}
	for _, name := range scope.Names() {
		doc, ok := docs[name+"."+obj.Name()]
		if ok && declares(scope.Lookup(name).Type(), obj) {
			return doc
		}
	}
	return ""
}

func (l *Library) docs(pkg *types.Package) (docs Docs) {
	data, err := fs.ReadFile(l.Types, pkg.Path()+DocsExt)
	if err != nil || json.Unmarshal(data, &docs) != nil {
		return nil
	}
	return docs
}

// declares reports whether member is a field or a method of t.
func declares(t types.Type, member types.Object) bool {
	switch m := member.(type) {
	case *types.Var:
		structure, ok := t.Underlying().(*types.Struct)
		return ok && slices.Contains(slices.Collect(structure.Fields()), m.Origin())
	case *types.Func:
		found, _, _ := types.LookupFieldOrMethod(t, true, m.Pkg(), m.Name())
		return found == m.Origin()
	}
	return false
}
