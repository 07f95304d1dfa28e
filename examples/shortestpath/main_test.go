package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The learner splits its first day evenly, at a cost of 2.5, and takes the cheap route from then on.
func TestTwoRoutes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "routes.csv")
	if err := os.WriteFile(path, []byte("a>b,a>c,b>c\n0,5,0\n0,5,0\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := run(&out, path); err != nil {
		t.Fatal(err)
	}
	got := strings.Join(strings.Fields(out.String()), " ")
	if !strings.Contains(got, `"a>b" "b>c"`) || !strings.Contains(got, "ogd 2.500 0.000 2.500 21.213") {
		t.Error(got)
	}
}
