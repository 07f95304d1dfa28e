package reports

import (
	"fmt"
	"strings"
)

// A Format is a kind of file that a report can be written as.
type Format string

// The formats.
const (
	HTML     Format = "html"
	CSV      Format = "csv"
	JSON     Format = "json"
	Markdown Format = "markdown"
	LaTeX    Format = "latex"
	// SVG and PDF are figures for a paper.
	SVG Format = "svg"
	PDF Format = "pdf"
)

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimSpace(name))); format {
	case HTML, CSV, JSON, Markdown, LaTeX, SVG, PDF:
		return format, nil
	}
	return "", fmt.Errorf("%q is not a format; choose from html, csv, json, markdown, latex, svg and pdf", name)
}

// Style says what the terminal can show.
type Style struct{ Color bool }
