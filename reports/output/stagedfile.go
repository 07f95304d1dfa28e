package output

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/backtest/option"
)

// A stagedFile is a file of a report being written. It remembers its first error, so that a file that is
// cut short cannot be committed.
type stagedFile struct {
	file   *os.File // nil once closed
	shown  string   // the path that it will have
	record fileRecord
	err    error
}

func createStaged(path, dir, name string) (*stagedFile, error) {
	shown := filepath.Join(dir, name)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, cannotWrite(shown, err)
	}
	return &stagedFile{file: file, shown: shown, record: fileRecord{Name: name}}, nil
}

func (s *stagedFile) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.record.Size += int64(n)
	s.record.CRC32 = crc32.Update(s.record.CRC32, crc32.IEEETable, p[:n])
	s.note(err)
	return n, s.err
}

func (s *stagedFile) Close() error {
	if s.file == nil {
		return s.err
	}
	s.note(s.file.Close())
	info, err := os.Stat(s.file.Name())
	s.note(err)
	if err == nil {
		s.record.Modified = info.ModTime().UnixNano()
	}
	s.file = nil
	return s.err
}

func (s *stagedFile) note(err error) {
	if s.err == nil && err != nil {
		s.err = cannotWrite(s.shown, err)
	}
}

func cannotWrite(what string, err error) error {
	return option.Errorf("cannot write %s: %w; mend that or choose another {Out}", what, cause(err))
}

// cause strips the path from an error of the file system, since it names a hidden file.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}
