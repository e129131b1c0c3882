package bridge

import (
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// addBinary gives package binary the host values. It looks only at layout,
// which erasure keeps.
func addBinary(t Table) {
	t["encoding/binary.Size"] = func(x any) int { return binary.Size(unboxed(x)) }
	t["encoding/binary.Write"] = func(w io.Writer, order binary.ByteOrder, x any) error {
		return withTypeName(binary.Write(w, order, unboxed(x)), x)
	}
	t["encoding/binary.Append"] = func(dst []byte, order binary.ByteOrder, x any) ([]byte, error) {
		dst, err := binary.Append(dst, order, unboxed(x))
		return dst, withTypeName(err, x)
	}
	t["encoding/binary.Encode"] = func(dst []byte, order binary.ByteOrder, x any) (int, error) {
		n, err := binary.Encode(dst, order, unboxed(x))
		return n, withTypeName(err, x)
	}
	t["encoding/binary.Read"] = func(r io.Reader, order binary.ByteOrder, x any) error {
		return withTypeName(binary.Read(r, order, binaryTarget(x)), x)
	}
	t["encoding/binary.Decode"] = func(src []byte, order binary.ByteOrder, x any) (int, error) {
		n, err := binary.Decode(src, order, binaryTarget(x))
		return n, withTypeName(err, x)
	}
}

// withTypeName corrects an error that ends with the name of x's host type.
func withTypeName(err error, x any) error {
	if t := dyn.Unbox(x).T; err != nil && t != nil && !t.Native() {
		if text, ok := strings.CutSuffix(err.Error(), " type "+t.Host.String()); ok {
			return errors.New(text + " type " + t.Name)
		}
	}
	return err
}

// binaryTarget refuses the fields that package binary would skip or panic on,
// because erasure has made them exported.
func binaryTarget(x any) any {
	t := dyn.Unbox(x).T
	if t != nil && !t.Native() && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice) {
		target := t.Elem()
		if target.Kind() == reflect.Slice {
			target = target.Elem()
		}
		if hasUnexported(target) {
			machine.Refuse("decoding into %s with encoding/binary, because it has a blank or unexported field", t.Name)
		}
	}
	return unboxed(x)
}

func hasUnexported(t *dyn.Type) bool {
	if t.Kind() == reflect.Array {
		return hasUnexported(t.Elem())
	}
	return t.Kind() == reflect.Struct && slices.ContainsFunc(t.Fields(), func(f dyn.Field) bool { return !f.Exported || hasUnexported(f.Type) })
}
