package xlsx

import (
	"errors"
	"io"
	"strings"

	"github.com/tdewolff/parse/v2/xml"
)

// readStrings reads the texts that cells refer to by number.
func (b *book) readStrings(part string) error {
	if b.parts[strings.ToLower(part)] == nil {
		return nil
	}
	tags, err := b.tags(part)
	if err != nil {
		return err
	}
	defer func() { _ = tags.Close() }()
	for {
		token, name, err := tags.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case token == xml.EndTagToken && string(name) == "si":
			b.strings = append(b.strings, tags.plainText())
			tags.clearText()
		}
	}
}
