package bridge

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"

	"metrolab/kernel/eval/machine"
)

// addReads replaces the reads that can block, or whose input decides what they allocate.
func addReads(t Table) {
	t["os.File.Read"] = func(f *os.File, p []byte) (int, error) { return fileReader{f}.Read(p) }
	t["io.PipeReader.Read"] = func(r *io.PipeReader, p []byte) (int, error) { return pipeReader{r}.Read(p) }
	t["io.PipeWriter.Write"] = func(w *io.PipeWriter, p []byte) (int, error) { return pipeWriter{w}.Write(p) }

	t["io.ReadAll"], t["io/ioutil.ReadAll"] = readAll, readAll
	t["os.ReadFile"], t["io/ioutil.ReadFile"] = readFile, readFile

	t["image/png.Decode"] = decodingPicture(png.DecodeConfig, png.Decode)
	t["image/jpeg.Decode"] = decodingPicture(jpeg.DecodeConfig, jpeg.Decode)
	t["image/gif.Decode"] = decodingPicture(gif.DecodeConfig, gif.Decode)
	t["image.Decode"] = func(r io.Reader) (image.Image, string, error) {
		return image.Decode(reservePicture(r, func(r io.Reader) (image.Config, error) {
			config, _, err := image.DecodeConfig(r)
			return config, err
		}))
	}
}

// An accumulatingReader is one whose whole content is being kept. It reserves the
// memory for that as the total grows.
type accumulatingReader struct {
	io.Reader
	total, reserved int
}

func (r *accumulatingReader) Read(p []byte) (int, error) {
	machine.Current().Poll()
	// Reserve again each time the total has grown by a quarter. The 1.25 allows for the
	// next such step, and for the copy of the whole that ReadAll makes at the end.
	if r.total > r.reserved {
		r.reserved = r.total + r.total/4
		machine.ReserveFor("reading the whole input", 1.25*float64(r.reserved))
	}
	n, err := r.Reader.Read(p)
	r.total += n
	return n, err
}

func readAll(r io.Reader) ([]byte, error) { return io.ReadAll(&accumulatingReader{Reader: r}) }

func readFile(name string) ([]byte, error) {
	if info, err := os.Stat(name); err != nil || info.Mode().IsRegular() {
		if err == nil {
			machine.ReserveFor("reading "+name, float64(info.Size()))
		}
		return os.ReadFile(name)
	}
	file, err := os.Open(name) // A device or a pipe does not tell its size.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(fileReader{file})
}

func decodingPicture(header func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error)) func(io.Reader) (image.Image, error) {
	return func(r io.Reader) (image.Image, error) { return decode(reservePicture(r, header)) }
}

// reservePicture reads a picture's size, and returns a reader of the whole picture.
func reservePicture(r io.Reader, header func(io.Reader) (image.Config, error)) io.Reader {
	const widestPixel = 8 // bytes, in an RGBA64
	var start bytes.Buffer
	if config, err := header(io.TeeReader(r, &start)); err == nil {
		machine.ReserveFor("the picture", widestPixel*float64(config.Width)*float64(config.Height))
	}
	return io.MultiReader(&start, r)
}
