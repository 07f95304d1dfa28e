package syntax

import (
	"strings"
	"testing"
)

func TestCutLabel(t *testing.T) {
	for text, want := range map[string]string{
		"Ours = olmar:window=3": "Ours", "olmar:window=3": "", "hedge(a=eg,ogd)": "", "hedge(a=eg,ogd):eta=1": "", "=eg": "",
		"EG (η=0.5, fast)=eg:eta=0.5": "EG (η=0.5, fast)", `"a: ""b"", c)"=eg`: `a: "b", c)`, `""=eg`: "", `"a"`: "", `5"=eg`: `5"`,
	} {
		if got, _ := CutLabel(text); got != want {
			t.Errorf("%s has the label %q, want %q", text, got, want)
		}
	}
}

// Any text in quotes is a label, among experts too, and nothing panics.
func FuzzQuotedLabels(f *testing.F) {
	for _, seed := range []string{"a,b", `"`, "(", "x:y=z)", `"a("`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, label string) {
		parts, _ := Split(label)
		for _, part := range parts {
			_, spec := CutLabel(part)
			_, _ = Parse(spec)
		}
		labelled := `"` + strings.ReplaceAll(label, `"`, `""`) + `"=eg`
		parts, err := Split("hedge(" + labelled + ",ogd), " + labelled)
		if err != nil || len(parts) != 2 || parts[1] != labelled {
			t.Fatalf("%s splits into %q: %v", labelled, parts, err)
		}
		if got, spec := CutLabel("H=" + parts[0]); got != "H" || spec != parts[0] {
			t.Errorf("H=%s has the label %q and the spec %q", parts[0], got, spec)
		}
		if got, _ := CutLabel(parts[0]); got != "" {
			t.Errorf("%s has the label %q", parts[0], got)
		}
		if _, err := Parse(parts[0]); err != nil {
			t.Errorf("%s: %v", parts[0], err)
		}
		if got, _ := CutLabel(labelled); got != strings.TrimSpace(label) {
			t.Errorf("%s has the label %q", labelled, got)
		}
	})
}
