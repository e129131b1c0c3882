package encode

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/typeset"
)

// A PDF is a vg.Canvas that records one page of paths and images. It stands in for vgpdf, whose files
// hold the time of day and list their images in map order, so that no two are alike.
type PDF struct {
	size    vg.Point
	content bytes.Buffer
	images  []image.Image
	alphas  [256]bool   // the opacities in use
	widths  []vg.Length // the line width at each level of Push
}

// NewPDF returns an empty page.
func NewPDF(size vg.Point) *PDF {
	c := &PDF{size: size, widths: []vg.Length{0}}
	c.op("1 j") // round joins, as in a PNG
	vg.Initialize(c)
	return c
}

// op writes an operator after its operands.
func (c *PDF) op(name string, operands ...vg.Length) {
	for _, v := range operands {
		fmt.Fprintf(&c.content, "%.3f ", v)
	}
	c.content.WriteString(name + "\n")
}

func (c *PDF) SetLineWidth(w vg.Length) {
	c.widths[len(c.widths)-1] = w
	c.op("w", max(w, 0))
}

func (c *PDF) SetLineDash(pattern []vg.Length, offset vg.Length) {
	fmt.Fprintf(&c.content, "%.3f %.3f d\n", pattern, offset) // a slice prints as a PDF array
}

func (c *PDF) SetColor(with color.Color) {
	if with == nil {
		with = color.Black
	}
	n := color.NRGBAModel.Convert(with).(color.NRGBA)
	r, g, b := vg.Length(n.R)/255, vg.Length(n.G)/255, vg.Length(n.B)/255
	c.op("rg", r, g, b)
	c.op("RG", r, g, b)
	c.alphas[n.A] = true
	fmt.Fprintf(&c.content, "/A%d gs\n", n.A)
}

func (c *PDF) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	fmt.Fprintf(&c.content, "%f %f %f %f 0 0 cm\n", cos, sin, -sin, cos)
}

func (c *PDF) Translate(by vg.Point) { c.op("cm", 1, 0, 0, 1, by.X, by.Y) }

func (c *PDF) Scale(x, y float64) { fmt.Fprintf(&c.content, "%f 0 0 %f 0 0 cm\n", x, y) }

func (c *PDF) Push() {
	c.widths = append(c.widths, c.widths[len(c.widths)-1])
	c.op("q")
}

func (c *PDF) Pop() {
	c.widths = c.widths[:len(c.widths)-1]
	c.op("Q")
}

func (c *PDF) Stroke(p vg.Path) {
	if c.widths[len(c.widths)-1] > 0 {
		c.paint(p, "S")
	}
}

func (c *PDF) Fill(p vg.Path) { c.paint(p, "f") }

func (c *PDF) FillString(face font.Face, at vg.Point, text string) {
	c.Fill(typeset.Outline(face, at, text))
}

// paint writes a path, whose curves PDF takes only as cubics, and then the operator that paints it.
func (c *PDF) paint(path vg.Path, operator string) {
	if len(path) == 0 {
		return
	}
	var at vg.Point
	cubic := func(a, b, end vg.Point) { c.op("c", a.X, a.Y, b.X, b.Y, end.X, end.Y) }
	for i, part := range path {
		line := "l"
		if i == 0 || part.Type == vg.MoveComp {
			line = "m"
		}
		end := part.Pos
		switch {
		case part.Type == vg.CloseComp:
			c.op("h")
		case part.Type == vg.CurveComp && len(part.Control) == 1:
			// A quadratic is the cubic with its controls 2/3 of the way from each end to its own.
			doubled := part.Control[0].Scale(2)
			cubic(at.Add(doubled).Scale(1.0/3), end.Add(doubled).Scale(1.0/3), end)
		case part.Type == vg.CurveComp:
			cubic(part.Control[0], part.Control[1], end)
		case part.Type == vg.ArcComp:
			// A cubic for each quarter turn, with tangents of length 4/3 tan(turn/4).
			radial := func(angle float64) vg.Point {
				return vg.Point{X: vg.Length(math.Cos(angle)), Y: vg.Length(math.Sin(angle))}.Scale(part.Radius)
			}
			turn := part.Angle / 4
			reach := vg.Length(4 * math.Tan(turn/4) / 3)
			end = part.Pos.Add(radial(part.Start))
			c.op(line, end.X, end.Y)
			for k := range 4 {
				angle, start := part.Start+float64(k)*turn, end
				end = part.Pos.Add(radial(angle + turn))
				cubic(start.Add(radial(angle+math.Pi/2).Scale(reach)), end.Sub(radial(angle+turn+math.Pi/2).Scale(reach)), end)
			}
		default:
			c.op(line, end.X, end.Y)
		}
		at = end
	}
	c.op(operator)
}

func (c *PDF) DrawImage(r vg.Rectangle, img image.Image) {
	c.Push()
	c.SetColor(color.Black) // an image takes the current opacity
	c.op("cm", r.Size().X, 0, 0, r.Size().Y, r.Min.X, r.Min.Y)
	fmt.Fprintf(&c.content, "/I%d Do\n", len(c.images))
	c.Pop()
	c.images = append(c.images, img)
}

// Bytes returns the finished file.
func (c *PDF) Bytes() []byte {
	var (
		out     bytes.Buffer
		offsets []int
	)
	object := func(body string) int {
		offsets = append(offsets, out.Len())
		fmt.Fprintf(&out, "%d 0 obj\n%s\nendobj\n", len(offsets), body)
		return len(offsets)
	}
	stream := func(entries string, data []byte) int {
		var packed bytes.Buffer
		z := zlib.NewWriter(&packed)
		_, _ = z.Write(data) // a bytes.Buffer does not fail
		_ = z.Close()
		return object(fmt.Sprintf("<<%s /Filter/FlateDecode /Length %d>>\nstream\n%s\nendstream", entries, packed.Len(), packed.Bytes()))
	}

	out.WriteString("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
	var images, alphas strings.Builder
	for i, img := range c.images {
		rgb, alpha := planes(img)
		entries := fmt.Sprintf("/Subtype/Image /Width %d /Height %d /BitsPerComponent 8", img.Bounds().Dx(), img.Bounds().Dy())
		mask := stream(entries+" /ColorSpace/DeviceGray", alpha)
		fmt.Fprintf(&images, "/I%d %d 0 R ", i, stream(fmt.Sprintf("%s /ColorSpace/DeviceRGB /SMask %d 0 R", entries, mask), rgb))
	}
	for a, used := range c.alphas {
		if used {
			fmt.Fprintf(&alphas, "/A%d <</CA %.3f /ca %.3[2]f>> ", a, float64(a)/255)
		}
	}
	content := stream("", c.content.Bytes())
	page := object(fmt.Sprintf("<</Type/Page /Parent %d 0 R /MediaBox [0 0 %.3f %.3f] /Contents %d 0 R /Resources <</XObject <<%s>> /ExtGState <<%s>> >> >>",
		content+2, c.size.X, c.size.Y, content, &images, &alphas))
	pages := object(fmt.Sprintf("<</Type/Pages /Kids [%d 0 R] /Count 1>>", page))
	root := object(fmt.Sprintf("<</Type/Catalog /Pages %d 0 R>>", pages))

	table := out.Len()
	fmt.Fprintf(&out, "xref\n0 %d\n0000000000 65535 f \n", root+1)
	for _, offset := range offsets {
		fmt.Fprintf(&out, "%010d 00000 n \n", offset)
	}
	fmt.Fprintf(&out, "trailer\n<</Size %d /Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n", root+1, root, table)
	return out.Bytes()
}

// planes splits an image into its colours and its opacity.
func planes(img image.Image) (rgb, alpha []byte) {
	b := img.Bounds()
	for y := b.Min.Y; y < b.Max.Y; y++ {
		for x := b.Min.X; x < b.Max.X; x++ {
			n := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
			rgb, alpha = append(rgb, n.R, n.G, n.B), append(alpha, n.A)
		}
	}
	return rgb, alpha
}
