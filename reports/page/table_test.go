package page

import "testing"

func TestAFigureThatRoundsToZeroHasNoSign(t *testing.T) {
	for _, c := range []struct {
		format string
		figure float64
		want   string
	}{
		{"%.2f", -0.004, "0.00"},
		{"%.2f%%", -0.004, "0.00%"},
		{"%.2f", -0.006, "-0.01"},
		{"%.0f", -100, "-100"},
	} {
		if got := Formatted(c.format, c.figure).Text; got != c.want {
			t.Errorf("%g as %s is %q, want %q", c.figure, c.format, got, c.want)
		}
	}
}
