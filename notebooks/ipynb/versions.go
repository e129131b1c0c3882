package ipynb

import "encoding/json"

// ourKey is the entry of a notebook's metadata that belongs to metrolab.
const ourKey = "metrolab"

// Versions returns, by name, the versions of the software that made the
// notebook's outputs. It is empty if none are recorded.
func (nb *Notebook) Versions() map[string]string {
	var ours struct{ Versions map[string]string }
	_ = json.Unmarshal(nb.Metadata[ourKey], &ours) // Another shape says nothing.
	return ours.Versions
}

// SetVersions records what [Notebook.Versions] returns.
func (nb *Notebook) SetVersions(versions map[string]string) {
	nb.amend(ourKey, func(fields Object) { put(fields, "versions", versions) })
}

// amend changes an object in the metadata, which it makes if need be.
func (nb *Notebook) amend(key string, change func(Object)) {
	var fields Object
	if json.Unmarshal(nb.Metadata[key], &fields) != nil || fields == nil {
		fields = Object{}
	}
	change(fields)
	if nb.Metadata == nil {
		nb.Metadata = Object{}
	}
	put(nb.Metadata, key, fields)
}
