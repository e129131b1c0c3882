package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"time"
)

// A file is one entry of an archive.
type file struct {
	data []byte
	mode fs.FileMode
}

// epoch dates every entry, so that an archive does not depend on when it was made.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// pack returns an archive of one folder, in the format that the system opens
// unaided, and its file name.
func pack(folder, goos string, files map[string]file) (name string, archive []byte, err error) {
	var out bytes.Buffer
	if goos == "windows" {
		name, err = folder+".zip", writeZip(&out, folder, files)
	} else {
		name, err = folder+".tar.gz", writeTar(&out, folder, files)
	}
	return name, out.Bytes(), err
}

func writeZip(out io.Writer, folder string, files map[string]file) error {
	archive := zip.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: path.Join(folder, name), Method: zip.Deflate, Modified: epoch}
		header.SetMode(files[name].mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(files[name].data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeTar(out io.Writer, folder string, files map[string]file) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f := files[name]
		if err := archive.WriteHeader(&tar.Header{Name: path.Join(folder, name), Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: epoch}); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
