package main

import "strings"

// A group of packages shares one generated file.
type group struct {
	name  string
	paths []string
}

var groups = []group{
	{"std", strings.Fields(`
		archive/tar archive/zip bufio bytes cmp compress/bzip2 compress/flate compress/gzip compress/zlib
		container/heap container/list container/ring context crypto/md5 crypto/rand crypto/sha1 crypto/sha256 crypto/sha512
		encoding encoding/base32 encoding/base64 encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/xml
		errors fmt hash hash/crc32 hash/crc64 hash/fnv hash/maphash html html/template
		image image/color image/color/palette image/draw image/gif image/jpeg image/png
		io io/fs io/ioutil iter log maps math math/big math/bits math/cmplx math/rand math/rand/v2
		net/http net/url os os/exec path path/filepath reflect regexp runtime slices sort strconv strings sync sync/atomic
		text/scanner text/tabwriter text/template time unicode unicode/utf16 unicode/utf8`)},
	{"gonum", under("gonum.org/v1/gonum/", `
		diff/fd dsp/fourier floats floats/scalar integrate integrate/quad interp mat mathext optimize
		spatial/r2 spatial/r3 stat stat/combin stat/distmv stat/distuv stat/samplemv stat/sampleuv`)},
	{"plot", append(under("gonum.org/v1/plot/", `
		font palette palette/brewer palette/moreland plotter plotutil text vg vg/draw vg/vgimg vg/vgpdf vg/vgsvg`), "gonum.org/v1/plot")},
	{"metrolab", under("metrolab/", `kernel/lab metro metro/catalogue metro/fig metro/ising`)},
}

func under(prefix, names string) (paths []string) {
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, prefix+name)
	}
	return paths
}

// platformConstants are the packages whose constants differ between systems.
var platformConstants = map[string]bool{"os": true, "path/filepath": true, "runtime": true}

// unions get adapters of their own, because compiled code asks a value of the
// first interface whether it has the others too. The longest that a type
// satisfies is used.
var unions = [][]string{
	{"gonum.org/v1/plot.Plotter", "gonum.org/v1/plot.DataRanger"},
	{"gonum.org/v1/plot.Plotter", "gonum.org/v1/plot.GlyphBoxer"},
	{"gonum.org/v1/plot.Plotter", "gonum.org/v1/plot.DataRanger", "gonum.org/v1/plot.GlyphBoxer"},
	{"gonum.org/v1/plot/plotter.GridXYZ", "bounded"},
	{"io.Reader", "io.ByteScanner"},
	{"io.Reader", "io.RuneScanner"},
	{"error", "wrapper"},
	{"error", "matcher"},
	{"error", "timeout"},
	{"error", "wrapper", "matcher"},
	{"error", "wrapper", "timeout"},
	{"error", "matcher", "timeout"},
	{"error", "wrapper", "matcher", "timeout"},
}

// extraInterfaces declares those of the unions that compiled code does not name.
const extraInterfaces = `package extra
type bounded interface { Min() float64; Max() float64 }
type wrapper interface { Unwrap() error }
type matcher interface { Is(error) bool }
type timeout interface { Timeout() bool }`
