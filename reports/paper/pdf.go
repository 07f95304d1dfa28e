package paper

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdf sets any text that the font has. vgpdf embeds its fonts in a Western code page, so other letters are drawn as outlines.
type pdf struct{ *vgpdf.Canvas }

func (p pdf) FillString(face font.Face, at vg.Point, text string) {
	if western, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		p.Canvas.FillString(face, at, western)
		return
	}
	for _, letter := range text {
		if code, isWestern := charmap.Windows1252.EncodeRune(letter); isWestern {
			p.Canvas.FillString(face, at, string([]byte{code}))
		} else {
			p.Fill(outline(face, at, letter))
		}
		at.X += face.Width(string(letter))
	}
}

// outline returns the shape of a letter, or the font's empty box if it lacks the letter.
func outline(face font.Face, at vg.Point, letter rune) (path vg.Path) {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	glyph, _ := face.Face.GlyphIndex(nil, letter) // the font is embedded in the program, and reads without error
	segments, _ := face.Face.LoadGlyph(nil, glyph, em, nil)
	scale := face.Font.Size / vg.Length(em)
	for _, segment := range segments {
		var to [3]vg.Point
		for i, p := range segment.Args {
			to[i] = vg.Point{X: at.X + scale*vg.Length(p.X), Y: at.Y - scale*vg.Length(p.Y)}
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(to[0])
		case sfnt.SegmentOpLineTo:
			path.Line(to[0])
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(to[0], to[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(to[0], to[1], to[2])
		}
	}
	return path
}
