package wording

import (
	"fmt"
	"slices"

	"example.com/backtest/internal/text"
)

// MissingBounds groups strategies by the reason why they have no regret bound. The zero value is empty.
type MissingBounds struct {
	reasons []string            // in the order they were added
	labels  map[string][]string // by reason
}

// Add records a reason for a strategy.
func (m *MissingBounds) Add(reason, label string) {
	if m.labels == nil {
		m.labels = map[string][]string{}
	}
	if m.labels[reason] == nil {
		m.reasons = append(m.reasons, reason)
	}
	if !slices.Contains(m.labels[reason], label) {
		m.labels[reason] = append(m.labels[reason], label)
	}
}

// Sentences returns a sentence for each reason.
func (m *MissingBounds) Sentences() (sentences []string) {
	for _, reason := range m.reasons {
		sentences = append(sentences, fmt.Sprintf("No bound for %s: %s.", text.List(m.labels[reason]), reason))
	}
	return sentences
}
