// Package source opens an input, takes off its compression, and hands out blocks of whole rows.
package source

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/backtest/data/format"
	"example.com/backtest/data/internal/limits"
	"example.com/backtest/internal/text"
)

// A Source is one open input: either text in UTF-8 or a one-byte encoding, or a sheet.
type Source struct {
	Text  io.Reader
	Sheet *format.Sheet
	// Plain is the file, if its bytes are the text.
	Plain *io.SectionReader

	path      string
	parts     []*Source // that it joins, or else just itself
	raw       io.Reader // feeds the hash
	hash      hash.Hash
	read      tally
	isDecoded bool // by its byte-order mark
	closers   []func() error
}

// An Input is a file that was read. Its name is a path, or "-".
type Input struct {
	Name, SHA256 string
}

// Options say how to open an input.
type Options struct {
	Stdin    io.Reader // is read for the path "-"; nil means standard input
	Formats  []format.Format
	Sheet    format.Choice
	SkipHash bool
	// BytesRead, if not nil, grows as the input is read.
	BytesRead *atomic.Int64
	// Encoding, unless it is nil, is that of a text without a byte-order mark.
	Encoding encoding.Encoding
}

// Open opens a file, or standard input for "-".
func Open(ctx context.Context, path string, o *Options) (*Source, error) {
	s := &Source{path: path}
	s.parts = []*Source{s}
	if err := s.openRaw(ctx, path, o); err != nil {
		return nil, err
	}
	s.read = tally{cmp.Or(o.BytesRead, new(atomic.Int64))}
	s.raw = io.TeeReader(s.raw, s.read)
	if !o.SkipHash {
		s.hash = sha256.New()
		s.raw = io.TeeReader(s.raw, s.hash)
	}
	s.Text = s.raw
	if err := s.unwrap(o); err != nil {
		s.Close()
		return nil, err
	}
	if o.Encoding != nil && s.Sheet == nil && !s.isDecoded {
		s.Text, s.Plain = transform.NewReader(s.Text, unicode.BOMOverride(o.Encoding.NewDecoder())), nil
	}
	return s, nil
}

func (s *Source) openRaw(ctx context.Context, path string, o *Options) error {
	if path == "-" {
		s.raw = s.interruptible(ctx, cmp.Or(o.Stdin, io.Reader(os.Stdin)))
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return WithoutPath(err)
	}
	s.raw, s.closers = file, append(s.closers, file.Close)
	info, err := file.Stat()
	switch {
	case err == nil && info.IsDir():
		s.Close()
		return errors.New("is a folder; give a file")
	case err != nil || !info.Mode().IsRegular():
		s.raw = s.interruptible(ctx, file)
	case info.Size() > limits.MaxInputBytes:
		s.Close()
		return errTooManyBytes()
	default:
		s.Plain = io.NewSectionReader(file, 0, info.Size())
	}
	return nil
}

// WithoutPath drops the system call and the path, since errors are given the file's name later.
func WithoutPath(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; check the path", fs.ErrNotExist)
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func errTooManyBytes() error {
	return fmt.Errorf("more than the limit of %d GiB", limits.MaxInputBytes>>30)
}

// interruptible lets ctx end a read that is waiting on a pipe or a terminal.
func (s *Source) interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	s.closers = append(s.closers, func() error { stop(); return out.Close() })
	go func() {
		_, err := io.CopyBuffer(in, struct{ io.Reader }{r}, make([]byte, BlockSize))
		in.CloseWithError(err)
	}()
	return out
}

// unwrap takes off layers of compression and encoding, which it knows by their first bytes.
func (s *Source) unwrap(o *Options) error {
	const maxLayers = 4
	for range maxLayers {
		var first [magicBytes]byte
		n, err := fill(s.Text, first[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		s.Text = io.MultiReader(bytes.NewReader(first[:n]), s.Text)
		start := string(first[:n])
		starts := func(magics ...string) bool { return hasAnyPrefix(start, magics...) }
		err = nil
		switch {
		case starts("\x1f\x8b"):
			if s.Text, err = gzip.NewReader(s.Text); err != nil {
				err = damaged(err)
			}
		case starts("\xff\xfe", "\xfe\xff"):
			s.Text, s.isDecoded = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(s.Text), true
		case starts("PAR1\x15", "PAR1\x00"):
			return s.openSheet(format.ParquetFile, o)
		case n >= 128 && hasAnyPrefix(start[124:], "\x00\x01IM", "\x01\x00MI"):
			return s.openSheet(format.MatlabFile, o)
		case starts("PK\x03\x04"):
			if err = s.openZip(o); s.Sheet != nil {
				return err
			}
		default:
			return checkForeign(start)
		}
		if s.Plain = nil; err != nil {
			return err
		}
	}
	return errors.New("compressed too many times over; unpack it first")
}

// fill reads until the buffer is full. Unlike io.ReadFull, it tells a short file from a truncated archive.
func fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = r.Read(buffer[n:])
		n += more
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	if _, system := errors.AsType[*fs.PathError](err); system {
		return WithoutPath(err)
	}
	return fmt.Errorf("the file is cut short or damaged (%s); download or save it again", text.Short(err.Error(), 120))
}

// seekable makes Plain hold the bytes, by reading them into memory if they are not a file's.
func (s *Source) seekable() error {
	if s.Plain != nil {
		return nil
	}
	const partSize = 16 << 20
	var all bytes.Buffer
	for size := int64(partSize); size == partSize; {
		if all.Len() > limits.MaxHeldBytes {
			return fmt.Errorf("more than the limit of %d GiB for a piped or compressed archive; give it as a plain file", limits.MaxHeldBytes>>30)
		}
		err := limits.CheckMemory(2 * all.Len())
		if err != nil {
			return err
		}
		if size, err = all.ReadFrom(io.LimitReader(s.Text, partSize)); err != nil {
			return damaged(err)
		}
	}
	s.Plain = io.NewSectionReader(bytes.NewReader(all.Bytes()), 0, int64(all.Len()))
	return nil
}

func (s *Source) openSheet(name string, o *Options) error {
	i := slices.IndexFunc(o.Formats, func(f format.Format) bool { return f.Name == name })
	if i < 0 {
		return fmt.Errorf("reading %s needs its Format in Options.Formats", name)
	}
	if err := s.seekable(); err != nil {
		return err
	}
	sheet, err := o.Formats[i].Open(talliedFile{s.Plain, s.read}, s.Plain.Size(), o.Sheet)
	if err != nil {
		return sheetError(name, err)
	}
	next := sheet.Next
	sheet.Next = func() ([]format.Cell, error) {
		cells, err := next()
		if err != nil && !errors.Is(err, io.EOF) {
			err = sheetError(name, err)
		}
		return cells, err
	}
	s.Sheet, s.closers = sheet, append(s.closers, sheet.Close)
	return nil
}

func sheetError(name string, err error) error {
	if errors.As(err, new(format.Refusal)) {
		return err
	}
	return fmt.Errorf("cannot be read as %s (%s); download or save it again", name, text.Short(err.Error(), 160))
}

// openZip opens a workbook, or the one file in an archive.
func (s *Source) openZip(o *Options) error {
	if err := s.seekable(); err != nil {
		return err
	}
	archive, err := zip.NewReader(talliedFile{s.Plain, s.read}, s.Plain.Size())
	if err != nil {
		return damaged(err)
	}
	var files []*zip.File
	for _, file := range archive.File {
		if file.UncompressedSize64 > limits.MaxInputBytes {
			return errTooManyBytes()
		}
		if err := checkForeignPart(file); err != nil {
			return err
		}
		if !file.FileInfo().IsDir() && !strings.HasPrefix(file.Name, "__MACOSX/") {
			files = append(files, file)
		}
	}
	if slices.ContainsFunc(files, func(file *zip.File) bool { return strings.EqualFold(file.Name, "xl/workbook.xml") }) {
		return s.openSheet(format.ExcelFile, o)
	}
	if len(files) != 1 {
		return fmt.Errorf("an archive of %s; unpack it and give the file or folder to read", text.PlainCount(len(files), "file"))
	}
	if s.Text, err = files[0].Open(); err != nil {
		return damaged(err)
	}
	return nil
}

// Inputs reads whatever is left of each file, and returns the hash of it all.
func (s *Source) Inputs() ([]Input, error) {
	inputs := make([]Input, len(s.parts))
	for i, part := range s.parts {
		inputs[i].Name = part.path
		if part.hash == nil {
			continue
		}
		if _, err := io.Copy(io.Discard, part.raw); err != nil {
			return nil, damaged(err)
		}
		inputs[i].SHA256 = hex.EncodeToString(part.hash.Sum(nil))
	}
	return inputs, nil
}

// Close releases the input.
func (s *Source) Close() {
	for _, release := range slices.Backward(s.closers) {
		_ = release() // nothing was written
	}
}
