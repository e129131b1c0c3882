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

// laterAssertions makes those that the standard library has only in releases after
// library.GoVersion. A test finds any that is missing when such a release runs it.
const laterAssertions = `package later

import ("context"; "fmt"; "io"; "net/http"; "net/url")

func _(state fmt.State, transport http.RoundTripper) {
	_ = state.(io.ByteWriter)
	_ = state.(io.StringWriter)
	_ = transport.(io.Closer)
	_ = transport.(interface {
		DialClientConn(context.Context, string, *url.URL, func()) (http.RoundTripper, error)
	})
}`
