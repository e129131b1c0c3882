package effects

// Names returns those in the tables, which begin with their import paths.
func Names() (functions, types []string) {
	for name := range effectsByName() {
		functions = append(functions, name)
	}
	return functions, append(append(types, inertTypes...), transposes...)
}

var Symbol = symbol
