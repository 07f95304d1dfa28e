package xlsx

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"html"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"
)

// A tagReader goes through the XML of a sheet or of the shared strings. These are too long for package encoding/xml,
// which takes four times as long.
type tagReader struct {
	unpacked  *io.PipeReader
	unpacking sync.WaitGroup
	// The lexer needs its input in memory, so it is given one chunk of whole tags at a time.
	chunks *bufio.Scanner
	lexer  *xml.Lexer
	// inside is the name of the element that started last, until any element ends.
	inside []byte
	// text gathers the values and texts since the last call of clearText.
	text []byte
	// hasGuide means that any further text is a phonetic guide.
	hasGuide bool
}

func (b *book) tags(name string) (*tagReader, error) {
	part, err := b.open(name)
	if err != nil {
		return nil, err
	}
	const chunkSize = 128 << 10
	unpacked, pipe := io.Pipe()
	t := &tagReader{unpacked: unpacked, chunks: bufio.NewScanner(unpacked), lexer: xml.NewLexer(parse.NewInputBytes(nil))}
	t.unpacking.Go(func() { // unpacking takes a third of the time, so another core works ahead
		out := bufio.NewWriterSize(pipe, chunkSize)
		_, err := out.ReadFrom(part)
		pipe.CloseWithError(cmp.Or(err, out.Flush(), part.Close()))
	})
	t.chunks.Buffer(make([]byte, 4*chunkSize), 32*chunkSize) // a cell holds at most 32,767 characters
	t.chunks.Split(wholeTags)
	return t, nil
}

// Close returns once the workbook's file is no longer read.
func (t *tagReader) Close() error {
	defer t.unpacking.Wait()
	return t.unpacked.Close()
}

var sectionEnd = regexp.MustCompile(`]]>|-->`)

// wholeTags is a [bufio.SplitFunc] that cuts before the last "<", or before the CDATA section or comment that holds it.
func wholeTags(data []byte, atEOF bool) (length int, chunk []byte, err error) {
	length = bytes.LastIndexByte(data, '<')
	if atEOF {
		length = len(data)
	} else if bytes.IndexByte(data, '!') >= 0 {
		start := bytes.LastIndex(data, []byte("<!"))
		if start >= 0 && !sectionEnd.Match(data[start:length]) {
			length = start
		}
	}
	if length <= 0 {
		return 0, nil, nil
	}
	return length, data[:length], nil
}

func (t *tagReader) clearText() { t.text, t.hasGuide = t.text[:0], false }

// next returns the next start of an element, attribute or end of an element, and its name without any prefix.
func (t *tagReader) next() (token xml.TokenType, name []byte, err error) {
	for {
		token, _ = t.lexer.Next()
		switch token {
		case xml.ErrorToken:
			if !errors.Is(t.lexer.Err(), io.EOF) || !t.chunks.Scan() {
				return token, nil, cmp.Or(t.chunks.Err(), t.lexer.Err())
			}
			t.lexer = xml.NewLexer(parse.NewInputBytes(slices.Clip(t.chunks.Bytes()))) // which copies it, so names stay valid
		case xml.StartTagToken:
			t.inside = withoutPrefix(t.lexer.Text())
			t.hasGuide = t.hasGuide || string(t.inside) == "rPh"
			return token, t.inside, nil
		case xml.AttributeToken:
			return token, t.lexer.Text(), nil
		case xml.StartTagCloseVoidToken:
			name, t.inside = t.inside, nil
			return xml.EndTagToken, name, nil
		case xml.EndTagToken:
			t.inside = nil
			return token, withoutPrefix(t.lexer.Text()), nil
		case xml.TextToken:
			t.gather(unescape(t.lexer.Text()))
		case xml.CDATAToken:
			t.gather(t.lexer.Text())
		}
	}
}

func (t *tagReader) gather(text []byte) {
	if (string(t.inside) == "v" || string(t.inside) == "t") && !t.hasGuide {
		t.text = append(t.text, text...)
	}
}

// attribute returns the value of the attribute that next has just returned.
func (t *tagReader) attribute() []byte {
	quoted := t.lexer.AttrVal()
	if len(quoted) < 2 {
		return nil
	}
	return quoted[1 : len(quoted)-1]
}

// plainText returns a copy of the text without the carriage returns, which a workbook spells out or pairs with line feeds.
func (t *tagReader) plainText() []byte {
	return bytes.ReplaceAll(bytes.ReplaceAll(t.text, []byte("_x000D_"), nil), []byte("\r\n"), []byte("\n"))
}

func unescape(text []byte) []byte {
	if bytes.IndexByte(text, '&') < 0 {
		return text
	}
	return []byte(html.UnescapeString(string(text)))
}

func withoutPrefix(name []byte) []byte { return name[bytes.LastIndexByte(name, ':')+1:] }
