package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Targets of exactly twice the feature cost nothing at the coefficient 2. The learner misses only the first.
func TestExactLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "line.csv")
	if err := os.WriteFile(path, []byte("x,y\n1,2\n-1,-2\n3,6\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(&out, path, 2); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(strings.Fields(out.String()), " "); !strings.Contains(got, "squared 2.000 0.000 2.000 20.785 [2.000]") {
		t.Error(got)
	}
}
