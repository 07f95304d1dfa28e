package source

import (
	"context"
	"errors"
	"io"
	"sync"
)

// Pipes holds what was read from inputs that give their bytes only once, so that they can be read again.
type Pipes struct{ held sync.Map }

// A pipe is the bytes of such an input, or why they were not kept.
type pipe struct {
	bytes *io.SectionReader
	err   error
}

// openAgain is openRaw for an input that may be opened more than once.
func (s *Source) openAgain(ctx context.Context, path string, o *Options) error {
	if held, ok := o.Pipes.held.Load(path); ok {
		if s.Plain = held.(pipe).bytes; s.Plain == nil {
			return held.(pipe).err
		}
	} else if err := s.openRaw(ctx, path, o); err != nil || s.Plain != nil {
		return err
	}
	s.Text = s.raw
	err := s.seekable()
	o.Pipes.held.Store(path, pipe{s.Plain, err})
	if _, tooLarge := errors.AsType[tooLargeError](err); tooLarge {
		s.raw = s.Text
		return nil
	} else if err != nil {
		s.Close()
		return err
	}
	s.raw = io.NewSectionReader(s.Plain, 0, s.Plain.Size())
	return nil
}
