package effects_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/lower/effects"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/symbols"
)

const declarations = `
import (
	"errors"; "os"; "slices"; "sort"; "strconv"
	"gonum.org/v1/gonum/floats"; "gonum.org/v1/gonum/integrate/quad"; "gonum.org/v1/gonum/stat/distmv"; "gonum.org/v1/gonum/stat/distuv"
)
type F = func(float64) float64
var total float64
func square(x float64) float64 { return x * x }
func count(x float64) float64  { total += x; return x }
func apply(f F, x float64) float64 { return 2 * f(x) }
func halve(s []float64) { for i := range s { s[i] /= 2 } }
func tail(s []float64) ([]float64, float64) { return s[1:], 2 * s[0] }
func scaled(f F, k float64) F { k *= 2; return func(x float64) float64 { return k * f(x) } }
func counter(n float64) F { n *= 2; return func(x float64) float64 { n += x; return n } }
func upTo(n float64) func(func(float64) bool) { n *= 2; return func(yield func(float64) bool) { for x := 0.0; x < n && yield(x); x++ {} } }

type Term interface{ At(float64) float64 }
type Line struct{ slope float64 }
func (l Line) At(x float64) float64 { return l.slope * x }
type Mean struct{ sum float64; seen []float64 }
func (m *Mean) At(x float64) float64 { m.sum += x; return m.sum }
func (m *Mean) Note(x float64) { m.seen[0] += x }
type Sum struct{ a, b Term }
func (s Sum) At(x float64) float64 { return s.a.At(x) + s.b.At(x) }
type Labelled struct{ name string; Term }
type Averaged struct{ name string; *Mean }
type Sloped struct{ name string; Line }
type Prior struct{ name string; distuv.Normal }
type Fn F
func (f Fn) At(x float64) float64 { return 2 * f(x) }
type Model struct{ data []float64; prior, log F; terms [2]Term }
func (m Model) Prior(x float64) float64 { return 2 * m.prior(x) }
func (m Model) Log(x float64) float64 { return 2 * m.log(x) }
type Link struct{ next *Link; value float64; f F }
type Counted struct{ *mat.VecDense }
func (c Counted) Len() int { total++; return 2 }
type Loud float64
func (Loud) String() string { total++; return "" }
type Source struct{}
func (Source) Uint64() uint64 { total++; return 1 }

data, rows, table, queue := []float64{1, 2}, [][]float64{{1, 2}}, map[int]float64{}, make(chan float64)
normal, rng := distuv.Normal{Sigma: 1}, rand.New(rand.NewPCG(1, 2))
cos, abs, exit, logProb, draw := math.Cos, math.Abs, os.Exit, normal.LogProb, normal.Rand
scale, squaring, counting, twiceSquare, twiceCount, tally := floats.Scale, square, count, scaled(square, 1), scaled(count, 1), counter(1)
line, mean := Term(Line{1}), Term(&Mean{})
model := &Model{data, square, count, [2]Term{line, Sum{line, Fn(math.Sin)}}}
spoilt := &Model{terms: [2]Term{line, Sum{line, Fn(count)}}}
labelledLine, labelledMean, averaged, sloped := Term(Labelled{"", line}), Term(Labelled{"", mean}), Term(Averaged{"", &Mean{}}), Term(&Sloped{})
priors := []distuv.RandLogProber{normal, &distuv.Gamma{Alpha: 1, Beta: 1}, Prior{"", normal}}
good, mixed := map[string]F{"a": square, "b": math.Exp, "c": nil}, map[string]F{"a": square, "b": count}
goods, mixeds := []F{square, twiceSquare}, []F{square, twiceCount}
anyLine, anyMean := any(Line{1}), any(&Mean{})
A, v := mat.NewDense(2, 2, nil), mat.NewVecDense(2, nil)
At, countedT := A.T(), mat.Matrix(mat.Transpose{Matrix: Counted{v}})
gauss, _ := distmv.NewNormal(data, mat.NewSymDense(2, []float64{1, 0, 0, 1}), nil)
list := &Link{next: &Link{f: count}, f: square}
var even, odd F
even, odd = func(x float64) float64 { return odd(x - 1) }, func(x float64) float64 { return even(x - 1) }
recursive := func(last F) (f F) { f = func(x float64) float64 { return f(x-1) + last(x) }; return f }
endsInSquare, endsInCount := recursive(square), recursive(count)
loop := &Labelled{}
loop.Term = loop
many := make([][]float64, 1<<17)
`

// Each line is a function's body with a choice «pure¦impure» in it.
const bodies = `
«_ = math.Exp(x) + s[0] + *p + total + table[1]¦total++»
«x¦s[0]» = 1
«x¦*p» = 1
for _, row := range many { «x¦row[0]» = row[1] }
for k := range table { «x¦table[k]» += float64(k) }
var a [3]struct{ v float64 }; «a[len(s)].v¦rows[0][0]» = x
if x < 0 { «panic("negative")¦println(x)» }
«_ = cap(queue)¦queue <- x»
«_ = len(queue)¦<-queue»
«¦select { case <-queue: default: }»
«¦go »square(x)
«¦defer »square(x)
«square¦count¦given»(x)
_ = «strconv.Itoa(1)¦os.Getpid()»

own := make([]float64, len(s)); «copy(own[1:], s)¦copy(s, own)»
own := make([]float64, 2); clear(«own¦s»)
own := []*float64{«new(float64)¦p»}; *own[0] = x
own := [][]float64{make([]float64, 2), «{1}¦s»}; other := make([][]float64, 2); copy(other, own); other[0][0] = x
q := new(float64); if x > 0 { q = «&x¦p» }; *q = x
own := make([]float64, 2); for range 3 { own[0] = x; own = «own[1:]¦s» }
a, b := make([]float64, 2), «make([]float64, 2)¦s»; for range 3 { a[0] = x; a, b = b, a }
a := (*[2]float64)(«make([]float64, 2)¦s»); a[0] = x
a := «[2]float64(s)¦(*[2]float64)(s)»; a[0] = x
b := «[]byte("ab")¦model.data»; b[0]++
own := «[]float64(nil)¦s[:0]»; for _, y := range s { own = append(own, y) }; own[0] = x
own := append([][]float64{}, «[]float64{1}¦s»); own[0][0] = x
own := append([][]float64{}, «[][]float64{{1}}¦rows»...); own[0][0] = x
m := «map[int]float64{}¦table»; m[1] = x
m := «map[int]float64{}¦table»; delete(m, 1)
m := map[int][]float64{1: «{1}¦s»}; m[1][0] = x
m := map[int][]float64{1: «{1}¦s»}; if row, ok := m[1]; ok { row[0] = x }
m := map[int][]float64{1: «{1}¦s»}; for _, row := range m { row[0] = x }
m := map[*float64]bool{«&x¦p»: true}; for q := range m { *q = 1 }
m := *model; «m.data = nil¦m.data[0] = x»
var m Model; q := &m.data; m = «Model{data: []float64{1}}¦*model»; (*q)[0] = x
w := struct{ in, out []float64 }{s, make([]float64, 2)}; u := w; u.«out¦in»[0] = x
for l := list; l != nil; l = l.next { «x¦l.value» += l.value }
l := &Link{next: «new(Link)¦list»}; for ; l != nil; l = l.next { l.value = x }
boxed := any(«make([]float64, 1)¦s»); boxed.([]float64)[0] = x

halve(«make([]float64, 2)¦s»)
own := «slices.Clone(s)¦slices.Clip(s)»; halve(own)
rest, _ := tail(«make([]float64, 2)¦s»); rest[0] = x
«var m Mean¦m := mean.(*Mean)»; m.At(x)
m := Mean{seen: «make([]float64, 1)¦s»}; m.Note(x)

sum := 0.0; add := func(y float64) { «sum¦total» += y }; add(x); x = sum
own := «make([]float64, 1)¦s»; func() { own[0] = 2 * x }()
own := make([]float64, 1); func() { own = «make([]float64, 2)¦s»; x *= 2 }(); own[0] = x
apply(«square¦count¦given», x)
apply(func(y float64) float64 { «x¦*p» += y; return y }, x)
«counter(x)¦tally»(x)
scaled(«math.Cos¦count», x)(x)
fs := []F{square, «math.Sin¦count¦given»}; fs[len(s)](x)
for y := range upTo(3) { «x¦total» += y }

«_ = cos(x) + abs(x)¦exit(1)»
«logProb(x)¦draw()»
scale(2, «make([]float64, 2)¦s»)
«squaring¦counting»(x)
«twiceSquare¦twiceCount»(x)
«even(x); endsInSquare¦endsInCount»(x)
model.«prior¦log»(x)
model.«Prior¦Log»(x)
f := model.«Prior¦Log»; f(x)
«good¦mixed»["a"](x)
for _, f := range «goods¦mixeds» { f(x) }
«list¦list.next».f(x)

«line¦mean».At(x)
for _, term := range «model¦spoilt».terms { term.At(x) }
«labelledLine¦labelledMean¦loop.Term».At(x)
«sloped¦averaged».At(x)
«anyLine¦anyMean».(Term).At(x)
switch term := «anyLine¦anyMean».(type) { case Line: term.slope = x; case *Mean: term.sum = x }
for _, prior := range priors { prior.«LogProb(x)¦Rand()» }
term := Term(«&Mean{}¦mean.(*Mean)»); term.At(x)
term := Term(Sum{Line{x}, «line¦mean»}); term.At(x)
term := Term(Averaged{Mean: «&Mean{}¦mean.(*Mean)»}); term.At(x)

_ = normal.«LogProb(x)¦Rand()»
d := distuv.Gamma{Alpha: x, Beta: 1}; _ = d.«LogProb(x)¦Rand()»
_ = gauss.«LogProb(s)¦Rand(nil)»
d, _ := distmv.NewNormal(s, mat.NewSymDense(2, data), «nil¦Source{}»); _ = d.LogProb(s)
_ = floats.Dot(s, data) + stat.Mean(s, nil) + A.At(0, 0)«¦; A.Set(0, 0, x)»
floats.SubTo(«make([]float64, 2)¦data», s, data)[0] = x
d := floats.SubTo(make([]float64, 2), s, data); floats.Scale(x, «d¦s»)
floats.Argsort(«slices.Clone(s)¦s», make([]int, 2))
sort.Float64s(«slices.Clone(s)¦s»)
own := «slices.Clone(s)¦s»; sort.Slice(own, func(i, j int) bool { return own[i]-own[j] < 0 })
sort.Search(2, func(i int) bool { «x¦total» += 1; return s[i] > x })
quad.Fixed(«square¦count», 0, x, 10, nil, 0)
y := mat.NewVecDense(2, «nil¦data»); y.MulVec(A, mat.NewVecDense(2, s)); _ = mat.Dot(y, v)
«var y mat.VecDense¦y := *v¦y := v»; y.MulVec(A.T(), v)
var y mat.VecDense; y.MulVec(«At¦countedT», v)
_ = mat.Dot(v, «v¦Counted{v}»)
«mat.NewDense(2, 2, nil)¦mat.NewDense(1, 2, s)¦A».RawRowView(0)[0] = x
y := mat.NewVecDense(2, nil); «¦*y = *v;» y.SetVec(0, x)
raw := mat.NewDense(2, 2, nil).RawMatrix(); «¦raw.Data = s;» raw.Data[0] = x
column := A.ColView(0); «_ = column.AtVec(0)¦column.(*mat.VecDense).SetVec(0, x)¦column.(mat.MutableVector).SetVec(0, x)»
var c mat.Cholesky; c.Factorize(mat.NewSymDense(2, data)); _ = c.SolveVecTo(«new(mat.VecDense)¦v», v)
_ = «rand.New(rand.NewPCG(1, 2))¦rng¦rand.New(Source{})¦rand».NormFloat64()
if x < 0 { panic(fmt.Sprintf("%v at %v", «x¦Loud(x)», s)) }
if x < 0 { «panic(errors.New("negative"))¦fmt.Println(x)» }
`

type silence struct{}

func (silence) Stdout() io.Writer                        { return io.Discard }
func (silence) Stderr() io.Writer                        { return io.Discard }
func (silence) ReadLine(context.Context) (string, error) { return "", io.EOF }

// notebook returns a function that runs a cell, and reports whether its value is a pure function.
func notebook(t *testing.T) (isPure func(cell string) bool) {
	session := eval.NewSession(symbols.Catalog(), silence{})
	return func(cell string) (pure bool) {
		err := session.Run(t.Context(), "cell", cell, func(f any) {
			thread := machine.Current()
			pure = thread.IsPure(thread.Identify(dyn.Unbox(f).V))
		})
		if err != nil {
			t.Errorf("%s\n%v", cell, err)
		}
		return pure
	}
}

func TestWhatIsPure(t *testing.T) {
	isPure := notebook(t)
	isPure(declarations)
	for line := range strings.Lines(bodies) {
		before, rest, ok := strings.Cut(line, "«")
		if !ok {
			continue
		}
		choices, after, _ := strings.Cut(rest, "»")
		for k, choice := range strings.Split(choices, "¦") {
			body := before + choice + after
			if got := isPure("(func(x float64, s []float64, p *float64, given F) float64 {" + body + "return 2 * x })"); got != (k == 0) {
				t.Errorf("pure is %t for %s", got, body)
			}
		}
	}
}

func TestPurityFollowsTheNotebook(t *testing.T) {
	isPure := notebook(t)
	isPure(declarations + "func U(x float64) float64 { return square(x) + cos(x) + model.terms[0].At(x) }")
	for _, c := range []struct {
		cell string
		want bool
	}{
		{"", true},
		{"func square(x float64) float64 { return count(x) }", false},
		{"func square(x float64) float64 { return x * x }", true},
		{"cos = count", false},
		{"cos = math.Cosh", true},
		{"model.terms[0] = mean", false},
		{"model.terms[0] = line", true},
		{"func (l Line) At(x float64) float64 { return 2 * count(x) }", false},
		{"func one() float64 { return 1 }; func (l Line) At(x float64) float64 { return x * one() }", true},
		{"func one() string { return `1` }", false}, // Line.At no longer compiles, which fails only a call of it.
	} {
		isPure(c.cell)
		if got := isPure("U"); got != c.want {
			t.Errorf("pure is %t after %s", got, c.cell)
		}
	}
}

func TestAnUnknownInstructionIsImpure(t *testing.T) {
	type unknown struct{ ssa.Instruction }
	fn := &ssa.Function{Blocks: []*ssa.BasicBlock{{Instrs: []ssa.Instruction{unknown{}}}}}
	if effects.Purity(fn, nil) != nil {
		t.Error("it is taken to be pure")
	}
}
