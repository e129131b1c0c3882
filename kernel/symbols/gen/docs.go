package main

import (
	"cmp"
	"go/ast"
	doccomment "go/doc/comment"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"metrolab/kernel/eval/library"
)

func isOurs(path string) bool { return strings.HasPrefix(path, "metrolab/") }

// readDocs returns the comments of the package that has these files.
func readDocs(files []string) (library.Docs, error) {
	docs := comments{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if file.Doc != nil {
			docs[""] = plainText(file.Doc)
		}
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				owner := ""
				if decl.Recv != nil {
					owner = typeName(decl.Recv.List[0].Type).Name + "."
				}
				docs.add(owner, decl.Doc, decl.Name)
			case *ast.GenDecl:
				docs.addGroup(decl)
			}
		}
	}
	return library.Docs(docs), nil
}

// plainText fills a comment to the width of JupyterLab's tooltip, with its links as plain names.
func plainText(group *ast.CommentGroup) string {
	reader := doccomment.Parser{
		LookupSym: func(string, string) bool { return true },
		LookupPackage: func(name string) (string, bool) {
			return name, slices.Contains([]string{"metro", "fig", "lab", "ising", "catalogue"}, name)
		},
	}
	printer := doccomment.Printer{TextWidth: 80}
	return strings.TrimSpace(string(printer.Text(reader.Parse(group.Text()))))
}

type comments library.Docs

func (c comments) add(owner string, comment *ast.CommentGroup, names ...*ast.Ident) {
	for _, name := range names {
		if comment != nil && name.IsExported() {
			c[owner+name.Name] = plainText(comment)
		}
	}
}

func (c comments) addGroup(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			c.add("", cmp.Or(spec.Doc, spec.Comment, group.Doc), spec.Names...)
		case *ast.TypeSpec:
			c.add("", cmp.Or(spec.Doc, spec.Comment, group.Doc), spec.Name)
			members := new(ast.FieldList)
			switch t := spec.Type.(type) {
			case *ast.StructType:
				members = t.Fields
			case *ast.InterfaceType:
				members = t.Methods
			}
			for _, m := range members.List {
				names := m.Names
				if names == nil {
					names = []*ast.Ident{typeName(m.Type)}
				}
				c.add(spec.Name.Name+".", cmp.Or(m.Doc, m.Comment), names...)
			}
		}
	}
}

// typeName returns the name of a receiver's type or of an embedded one.
func typeName(t ast.Expr) *ast.Ident {
	switch t := t.(type) {
	case *ast.Ident:
		return t
	case *ast.SelectorExpr:
		return t.Sel
	case *ast.StarExpr:
		return typeName(t.X)
	case *ast.IndexExpr:
		return typeName(t.X)
	case *ast.IndexListExpr:
		return typeName(t.X)
	}
	return ast.NewIdent("_") // a union
}
