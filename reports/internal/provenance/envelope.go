// Package provenance writes down how a report was made: at the start of its JSON files, and at the foot of its page.
package provenance

import (
	"encoding/json"
	"io"

	"example.com/backtest/reports"
)

// formatVersion is the format version of run.json and summary.json.
const formatVersion = 2

// An Envelope holds the keys that every JSON file of a report starts with. Each record embeds it.
type Envelope struct {
	FormatVersion int               `json:"format_version"`
	Version       string            `json:"version,omitempty"`
	Command       string            `json:"command,omitempty"`
	Flags         map[string]string `json:"flags,omitzero"`
}

// BareEnvelope holds only the format version. It is for a summary.json that leaves the rest to run.json.
func BareEnvelope() Envelope { return Envelope{FormatVersion: formatVersion} }

// NewEnvelope holds the format version and all of a provenance.
func NewEnvelope(p reports.Provenance) Envelope {
	flags := map[string]string{}
	for _, flag := range p.Flags {
		flags[flag.Name] = flag.Value
	}
	return Envelope{formatVersion, p.Version, commandLine(p.Command), flags}
}

// A Record is the content of a JSON file: any struct that embeds an [Envelope].
type Record interface{ isRecord() }

func (Envelope) isRecord() {}

// WriteJSON writes a record, indented.
func WriteJSON(out io.Writer, record Record) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(record)
}
