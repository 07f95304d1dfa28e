package xlsx

import (
	"bufio"
	"bytes"
	"errors"
	"html"
	"io"
)

// tags goes through the XML of a sheet or its strings, where encoding/xml would take ten times as long.
// Its slices are valid until the next tag.
type tags struct {
	r *bufio.Reader
	// name has no namespace, and starts with a slash in an end tag.
	name       []byte
	attributes []byte
	text       []byte // up to the next tag
	isEmpty    bool   // as in <v/>
	err        error
}

// longestText is several times what a cell can hold.
const longestText = 1 << 19

func newTags(r io.Reader) *tags {
	t := &tags{r: bufio.NewReaderSize(r, longestText)}
	_, t.err = t.r.ReadSlice('<')
	return t
}

var errMalformed = errors.New("its XML is malformed")

// next moves to the next tag. After the last, err is io.EOF.
func (t *tags) next() bool {
	if t.err != nil {
		return false
	}
	var piece []byte
	if piece, t.err = t.r.ReadSlice('<'); t.err == nil {
		piece = piece[:len(piece)-1]
	} else if !errors.Is(t.err, io.EOF) {
		return false
	}
	start, end := 0, 0
	for ; end < len(piece) && piece[end] > ' ' && piece[end] != '>' && (piece[end] != '/' || end == 0); end++ {
		if piece[end] == ':' {
			if start = end + 1; piece[0] == '/' {
				start, piece[end] = end, '/'
			}
		}
	}
	t.name, piece = piece[start:end], piece[end:]
	if end = 0; len(piece) == 0 || piece[0] != '>' {
		end = bytes.IndexByte(piece, '>')
	}
	if end < 0 || bytes.HasPrefix(t.name, []byte("![")) {
		t.err = errMalformed
		return false
	}
	t.attributes, t.text, t.isEmpty = piece[:end], piece[end+1:], end > 0 && piece[end-1] == '/'
	if t.isEmpty {
		t.text = nil
	}
	return true
}

// cutShort returns the error of a part that ended where more had to follow.
func (t *tags) cutShort() error {
	if errors.Is(t.err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return t.err
}

// letters returns the values of the attributes r, s and t, which are all that matter in a row or a cell.
func (t *tags) letters() (values [3][]byte) {
	rest := t.attributes
	for i := 2; i < len(rest); i++ {
		quote := rest[i]
		if quote != '"' && quote != '\'' {
			continue
		}
		name, start := i-1, i+1
		for name > 1 && (rest[name] == '=' || rest[name] <= ' ') {
			name--
		}
		for i++; i < len(rest) && rest[i] != quote; {
			i++
		}
		if letter := rest[name] - 'r'; letter < 3 && rest[name-1] <= ' ' {
			values[letter] = rest[start:i]
		}
	}
	return values
}

// appendText appends the text after the tag, without XML's escapes or Excel's for a line end.
func (t *tags) appendText(to []byte) []byte {
	if !bytes.ContainsAny(t.text, "&_") {
		return append(to, t.text...)
	}
	return append(to, html.UnescapeString(string(bytes.ReplaceAll(t.text, []byte("_x000D_"), nil)))...)
}

// appendString appends the runs of the string that the tag starts, without their phonetic guides.
func (t *tags) appendString(to []byte) []byte {
	isGuide, start := false, len(to)
	for more := !t.isEmpty; more && t.next(); {
		if len(to)-start > longestText {
			t.err = errMalformed
		}
		switch string(t.name) {
		case "t":
			if !isGuide {
				to = t.appendText(to)
			}
		case "rPh", "/rPh":
			isGuide = t.name[0] != '/' && !t.isEmpty
		case "/si", "/is":
			more = false
		}
	}
	return to
}

// whole returns the number that up to nine digits spell, or -1.
func whole(digits []byte) int {
	number := 0
	for _, b := range digits {
		if b-'0' > 9 {
			return -1
		}
		number = 10*number + int(b-'0')
	}
	if len(digits) == 0 || len(digits) > 9 {
		return -1
	}
	return number
}
