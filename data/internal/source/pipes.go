package source

import (
	"context"
	"io"
	"sync"
)

// Pipes holds what was read from inputs that give their bytes only once, so that they can be read again.
type Pipes struct{ held sync.Map }

// openAgain is openRaw for an input that may be opened more than once.
func (s *Source) openAgain(ctx context.Context, path string, o *Options) error {
	if held, ok := o.Pipes.held.Load(path); ok {
		s.Plain = held.(*io.SectionReader)
	} else if err := s.openRaw(ctx, path, o); err != nil || s.Plain != nil {
		return err
	}
	s.Text = s.raw
	if err := s.seekable(); err != nil {
		s.Close()
		return err
	}
	o.Pipes.held.Store(path, s.Plain)
	s.raw = io.NewSectionReader(s.Plain, 0, s.Plain.Size())
	return nil
}
