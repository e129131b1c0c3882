package main

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"math/rand"
	"net/http"
	"net/url"
	"os"
	"strings"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/plot/plotter"
)

// Each optional method below gives another answer than compiled code would find
// without it.

type (
	Ones     struct{}
	Normed   struct{ Ones }
	Traced   struct{ Normed }
	Solving  struct{ Traced }
	Flipped  struct{ Ones }
	Embedded struct{ *mat.Dense }
	Mirrored struct{ *mat.Dense }
	Column   struct{ *mat.VecDense }
)

func (Ones) Dims() (r, c int)           { return 2, 2 }
func (Ones) At(i, j int) float64        { return 1 }
func (o Ones) T() mat.Matrix            { return o }
func (Normed) Norm(float64) float64     { return -1 }
func (Traced) Trace() float64           { return -2 }
func (Flipped) Untranspose() mat.Matrix { return mat.NewDense(2, 2, []float64{1, 2, 3, 4}) }
func (Embedded) At(i, j int) float64    { return -3 }
func (Mirrored) SymmetricDim() int      { return 2 }
func (Column) AtVec(int) float64        { return -4 }

func (Solving) SolveTo(*mat.Dense, bool, mat.Matrix) error { return errors.New("own solver") }

func matrices() {
	fmt.Println(mat.Norm(Ones{}, 1), mat.Norm(Normed{}, 1), mat.Trace(Normed{}), mat.Norm(Solving{}, 1), mat.Trace(Solving{}))
	fmt.Println(new(mat.Dense).Solve(Solving{}, Ones{}), mat.Max(Flipped{}))
	d := mat.NewDense(2, 2, []float64{2, 1, 1, 2})
	var product mat.Dense
	product.Mul(Embedded{d}, d)
	fmt.Println(product.RawMatrix().Data, mat.Sum(Embedded{d}))
	var c mat.Cholesky
	fmt.Println(c.Factorize(Mirrored{d}), c.LogDet())
	v := Column{mat.NewVecDense(2, []float64{1, 2})}
	fmt.Println(mat.Dot(v, v))
}

type (
	Descent struct{ *optimize.GradientDescent }
	Rule    struct{}
	Bars    []float64
)

func (Descent) Status() (optimize.Status, error) {
	return optimize.MethodConverge, errors.New("own status")
}

func (Descent) Run(operation chan<- optimize.Task, result <-chan optimize.Task, _ []optimize.Task) {
	operation <- optimize.Task{Op: optimize.MethodDone}
	for range result {
	}
	close(operation)
}

func (Rule) FixedLocations(x, weight []float64, min, max float64)               {}
func (Rule) FixedLocationSingle(n, k int, min, max float64) (x, weight float64) { return 1, 1 }
func (b Bars) Len() int                                                         { return len(b) }
func (b Bars) XY(i int) (x, y float64)                                          { return float64(i), b[i] }
func (b Bars) XError(i int) (low, high float64)                                 { return 3, 4 }
func (b Bars) YError(i int) (low, high float64)                                 { return 1, 2 }

func numerics() {
	problem := optimize.Problem{Func: func(x []float64) float64 { return 0 }, Grad: func(grad, x []float64) {}}
	_, err := optimize.Minimize(problem, []float64{1}, nil, Descent{&optimize.GradientDescent{}})
	fmt.Println(err, quad.Fixed(func(x float64) float64 { return x }, 0, 1, 3, Rule{}, 0))
	up, _ := plotter.NewYErrorBars(Bars{1, 2})
	across, _ := plotter.NewXErrorBars(Bars{1, 2})
	fmt.Println(up.YErrors, across.XErrors, across.XYs)
}

type (
	Closed  struct{}
	Listed  struct{ Closed }
	Indexed struct{ Listed }
)

func (Closed) Open(string) (fs.File, error)          { return nil, errors.New("opened") }
func (Listed) ReadDir(string) ([]fs.DirEntry, error) { return nil, errors.New("listed") }
func (Listed) ReadFile(string) ([]byte, error)       { return nil, errors.New("read") }
func (Indexed) Stat(string) (fs.FileInfo, error)     { return nil, errors.New("stat") }
func (Indexed) Glob(string) ([]string, error)        { return []string{"glob"}, nil }
func (Indexed) Sub(string) (fs.FS, error)            { return nil, errors.New("sub") }

func files() {
	for _, system := range []fs.FS{Closed{}, Listed{}, Indexed{}} {
		fmt.Println(fs.ReadDir(system, "."))
		fmt.Println(fs.ReadFile(system, "a"))
		fmt.Println(fs.Stat(system, "a"))
		fmt.Println(fs.Glob(system, "*"))
		_, err := fs.Sub(system, "a")
		fmt.Println(err)
	}
}

type (
	Veil    struct{}
	Solid   struct{ Veil }
	Tiled   struct{ Veil }
	Precise struct{ Veil }
)

func (Veil) ColorModel() color.Model           { return color.RGBAModel }
func (Veil) Bounds() image.Rectangle           { return image.Rect(0, 0, 1, 1) }
func (Veil) At(x, y int) color.Color           { return color.RGBA{A: 9} }
func (Solid) Opaque() bool                     { return true }
func (Tiled) ColorModel() color.Model          { return color.Palette{color.Black, color.White} }
func (Tiled) ColorIndexAt(x, y int) uint8      { return 1 }
func (Precise) RGBA64At(x, y int) color.RGBA64 { return color.RGBA64{R: 0xffff, A: 0xffff} }

func images() {
	for _, picture := range []image.Image{Veil{}, Solid{}, Tiled{}, Precise{}} {
		var file bytes.Buffer
		png.Encode(&file, picture)
		back, _ := png.Decode(&file)
		canvas := image.NewRGBA(picture.Bounds())
		draw.Draw(canvas, canvas.Rect, picture, image.Point{}, draw.Src)
		fmt.Printf("%T %v %v\n", back, back.At(0, 0), canvas.Pix)
	}
}

type (
	Body     struct{ *strings.Reader }
	Seeking  struct{ *bytes.Reader }
	Exact    struct{ *bytes.Buffer }
	Response struct{ http.ResponseWriter }
	Flushing struct{ Response }
	Outer    struct{ Response }
	Idle     struct{ http.RoundTripper }
)

func (Body) Close() error                 { return errors.New("own Close") }
func (Flushing) Flush()                   { fmt.Println("flushed") }
func (Outer) Unwrap() http.ResponseWriter { return Flushing{} }
func (Idle) CloseIdleConnections()        { fmt.Println("closed") }

func (s Seeking) Seek(offset int64, whence int) (int64, error) {
	fmt.Println("seek", offset)
	return s.Reader.Seek(offset, whence)
}

func streams() {
	request, _ := http.NewRequest("PUT", "/", Body{strings.NewReader("text")})
	fmt.Println(request.Body.Close())
	for _, w := range []http.ResponseWriter{Response{}, Flushing{}, Outer{}} {
		fmt.Println(http.NewResponseController(w).Flush())
	}
	(&http.Client{Transport: Idle{}}).CloseIdleConnections()

	var archive, packed bytes.Buffer
	tw := tar.NewWriter(&archive)
	tw.WriteHeader(&tar.Header{Name: "a", Size: 600})
	tw.Write(make([]byte, 600))
	tw.Close()
	tr := tar.NewReader(Seeking{bytes.NewReader(archive.Bytes())})
	tr.Next()
	tr.Next()

	gzip.NewWriter(&packed).Close()
	packed.WriteString("rest")
	zr, _ := gzip.NewReader(Exact{&packed}) // With ReadByte it reads no further than it must.
	zr.Multistream(false)
	io.ReadAll(zr)
	fmt.Println(packed.String())
	fmt.Println(bufio.NewReader(Body{strings.NewReader("copied ")}).WriteTo(os.Stdout))
}

type (
	Counter struct{}
	Many    []error
	Passing struct{ Many }
	Named   struct{ context.Context }
)

func (Counter) Int63() int64    { return 1 }
func (Counter) Seed(int64)      {}
func (Counter) Uint64() uint64  { return 2 }
func (Many) Error() string      { return "many" }
func (m Many) Unwrap() []error  { return m }
func (Passing) Temporary() bool { return true }
func (Passing) Timeout() bool   { return true }
func (Passing) Is(error) bool   { return false }
func (Passing) As(any) bool     { return false }
func (Named) String() string    { return "named" }

func others() {
	fmt.Println(rand.New(Counter{}).Uint64())
	for _, err := range []error{Many{io.EOF}, Passing{}} {
		wrapped := &url.Error{Err: err}
		fmt.Println(wrapped.Temporary(), wrapped.Timeout(), os.IsTimeout(err), errors.Is(wrapped, io.EOF))
	}
	ctx, cancel := context.WithCancel(Named{context.Background()})
	defer cancel()
	fmt.Println(ctx)
	// The file server asks errors.Is which status an error deserves.
	request, _ := http.NewRequest("GET", "/a", nil)
	http.FileServer(Missing{}).ServeHTTP(Status{}, request)
}

type (
	Missing struct{}
	Status  struct{}
)

func (Missing) Open(string) (http.File, error) { return nil, Many{io.EOF, fs.ErrNotExist} }
func (Status) Header() http.Header             { return http.Header{} }
func (Status) Write(p []byte) (int, error)     { return len(p), nil }
func (Status) WriteHeader(code int)            { fmt.Println(code) }

func main() {
	matrices()
	numerics()
	files()
	images()
	streams()
	others()
}
