package footprint

import (
	"bytes"
	"image"
	"math"
	"math/big"
	"reflect"
	"strings"
)

// SliceHeader is the size of one element of a slice of slices, and at most that of a string.
const SliceHeader = 24

// Standard has the estimates for the standard library.
var Standard = NewIndex(standard)

var standard = map[string]Table{
	"bufio": {"NewReaderSize NewWriterSize": Product(1, 1)},
	"bytes": withText(Table{
		"Buffer.Grow":  bufferGrowth(2, Product(1, 1)),
		"Buffer.Write": bufferGrowth(2, Product(1, 1)),
	}),
	"strings": withText(Table{
		"Builder.Grow":  bufferGrowth(2, Product(1, 1)),
		"Builder.Write": bufferGrowth(1.25, Product(1, 1)),
	}),
	"container/ring": {"New": Product(32, 0)},
	"crypto/rand":    {"Prime": Product(1, 1)},
	"encoding/json":  {"Unmarshal": Copies(4, 0)}, // "0," becomes a float64.
	"image": {
		"NewAlpha NewGray NewPaletted":                 pixels(1),
		"NewAlpha16 NewGray16":                         pixels(2),
		"NewRGBA NewNRGBA NewCMYK NewYCbCr NewNYCbCrA": pixels(4),
		"NewRGBA64 NewNRGBA64":                         pixels(8),
	},
	"math/big": {
		"Int.Lsh Int.SetBit": Product(1.0/8, 2),
		"Int.Exp":            power,
		"Int.Mul":            func(c Call) float64 { return karatsubaFactor * (bitsOf(c, 1) + bitsOf(c, 2)) / 8 },
		"Int.MulRange":       func(c Call) float64 { return karatsubaFactor * factors(c[2].Int()-c[1].Int(), c[1].Int()) },
		"Float.Text":         Product(2, 2),
		"Float.Append":       Product(2, 3),
	},
	"math/rand":    permutations,
	"math/rand/v2": permutations,
	"strconv":      {"FormatFloat FormatComplex": Product(2, 2), "AppendFloat": Product(2, 3)},
}

var permutations = Table{"Perm": Product(8, 0), "Rand.Perm": Product(8, 1)}

// withText adds the functions that packages bytes and strings have in common.
func withText(t Table) Table {
	t["Repeat"] = Product(1, 0, 1)
	t["Join"] = func(c Call) float64 {
		total := c.Count(0) * c.Count(1)
		for i := range c[0].Len() {
			total += float64(c[0].Index(i).Len())
		}
		return total
	}
	t["Split SplitAfter"] = perMatch(func(Call) float64 { return SliceHeader })
	t["SplitN SplitAfterN"] = limited(2, SliceHeader, t["Split SplitAfter"])
	t["Fields FieldsFunc"] = Copies(4, 0) // a header for each word of six letters
	t["ReplaceAll"] = perMatch(Product(1, 2))
	t["Replace"] = func(c Call) float64 { return c.Count(0) + limited(3, c.Count(2), t["ReplaceAll"])(c) }
	return t
}

// perMatch is a size for each time that the second argument occurs in the first.
func perMatch(each Estimate) Estimate {
	const countAbove = 1 << 20 // bytes; below it, the upper bound saves a pass over the text
	return func(c Call) float64 {
		switch most := (c.Count(0) + 1) * each(c); {
		case most < countAbove:
			return most
		case c[0].Kind() == reflect.String:
			return float64(strings.Count(c[0].String(), c[1].String())) * each(c)
		}
		return float64(bytes.Count(c[0].Bytes(), c[1].Bytes())) * each(c)
	}
}

// limited caps an estimate by the count at an index, where a negative count means all.
func limited(index int, each float64, all Estimate) Estimate {
	return func(c Call) float64 {
		if c[index].Int() < 0 {
			return all(c)
		}
		return min(all(c), each*c.Count(index))
	}
}

// bufferGrowth is the new storage of a buffer, if more bytes do not fit in the old.
func bufferGrowth(factor float64, more Estimate) Estimate {
	type buffer interface {
		Len() int
		Cap() int
	}
	return func(c Call) float64 {
		b := Argument[buffer](c, 0)
		if more(c) <= float64(b.Cap()-b.Len()) {
			return 0
		}
		return factor*float64(b.Cap()) + more(c)
	}
}

func pixels(size float64) Estimate {
	return func(c Call) float64 {
		r := Argument[image.Rectangle](c, 0)
		return size * max(0, float64(r.Dx())) * max(0, float64(r.Dy()))
	}
}

// karatsubaFactor is the memory of a product of big numbers over its size: Karatsuba's
// method needs scratch space.
const karatsubaFactor = 4

func bitsOf(c Call, i int) float64 { return float64(Argument[*big.Int](c, i).BitLen()) }

// power is the size of x**y with no modulus.
func power(c Call) float64 {
	if m := Argument[*big.Int](c, 3); m != nil && m.Sign() != 0 {
		return 0
	}
	y, _ := Argument[*big.Int](c, 2).Float64()
	if bitsOf(c, 1) <= 1 || y <= 0 {
		return 0
	}
	return karatsubaFactor * bitsOf(c, 1) * y / 8
}

// factors is the size of a product of count consecutive numbers from first, which is
// 0 if one of them is.
func factors(count, first int64) float64 {
	if count <= 0 || first <= 0 && first+count >= 0 {
		return 0
	}
	return float64(count) * math.Log2(math.Abs(float64(first))+float64(count)) / 8
}
