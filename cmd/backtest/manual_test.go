package main

import (
	"errors"
	"flag"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/backtest/internal/testenv"
	"example.com/backtest/internal/version"
)

var update = flag.Bool("update", false, "write the manual's outputs and generated tables again")

const updateAdvice = "the manual is out of date; run go test ./cmd/backtest -run Manual -update"

// fencedBlock matches a block of code, and gives the words after its opening fence and its text.
var fencedBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(pages, filepath.Join(testenv.Root(), "README.md"))
}

// Each page's blocks are taken in order, in a copy of the repository. The words after the fence say what a block is:
//
//	csv file=NAME     a file to save, in any language
//	sh                commands to run
//	text output       all that the last commands printed
//	text output 1 3   those paragraphs of it
func TestManualsCommandsWork(t *testing.T) {
	w := newWorkspace(t)
	w.copySource(testenv.Root())
	for _, page := range manualPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			var printed string
			var ran bool
			text := fencedBlock.ReplaceAllStringFunc(w.read(page), func(block string) string {
				match := fencedBlock.FindStringSubmatch(block)
				kind, body := match[1], match[2]
				_, name, isFile := strings.Cut(kind, " file=")
				paragraphs, isOutput := strings.CutPrefix(kind, "text output")
				switch {
				case isFile:
					w.write(name, body)
				case kind == "sh":
					printed, ran = w.runScript(t, body)
				case isOutput && ran:
					want := excerpt(printed, strings.Fields(paragraphs))
					if withoutLastDigits(body) != withoutLastDigits(want) && !*update {
						t.Errorf("%s\nit shows:\n%s\nbut the command prints:\n%s", updateAdvice, body, want)
					}
					return "```" + kind + "\n" + want + "```"
				}
				return block
			})
			updatePage(t, page, text)
		})
	}
}

func updatePage(t *testing.T, path, text string) {
	if !*update {
		return
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// runScript returns what a script printed, unless it failed or was skipped.
func (w workspace) runScript(t *testing.T, script string) (printed string, ran bool) {
	script = regexp.MustCompile(`(?m)^go (test \./\.\.\.|install).*$`).ReplaceAllString(script, "") // CI runs those itself
	t.Run("sh", func(t *testing.T) {
		for _, program := range []string{"sh", "python3", "parallel"} {
			if program == "sh" || strings.Contains(script, program+" ") {
				testenv.Program(t, program)
			}
		}
		if regexp.MustCompile(`(?m)^go `).MatchString(script) && !testenv.Long() {
			t.Skip("compiles programs")
		}
		output, err := w.command("sh", "-e", "-c", script).CombinedOutput()
		if err != nil {
			t.Fatalf("%s\n%v\n%s", script, err, output)
		}
		printed, ran = string(output), true
	})
	return printed, ran
}

// withoutLastDigits rounds the numbers that are printed in full, whose last digits depend on the processor.
func withoutLastDigits(text string) string {
	return regexp.MustCompile(`\d+\.\d+`).ReplaceAllStringFunc(text, func(digits string) string {
		number, _ := strconv.ParseFloat(digits, 64) // which the pattern ensures
		return strconv.FormatFloat(number, 'g', 10, 64)
	})
}

// excerpt keeps the paragraphs with the given numbers, or all if there are none. Dots stand for the others.
func excerpt(text string, numbers []string) string {
	var kept []string
	for i, paragraph := range strings.Split(strings.TrimRight(text, "\n"), "\n\n") {
		if len(numbers) > 0 && !slices.Contains(numbers, strconv.Itoa(i+1)) {
			paragraph = "..."
		}
		kept = append(kept, paragraph)
	}
	return strings.Join(slices.Compact(kept), "\n\n") + "\n"
}

func (w workspace) copySource(root string) {
	entries, err := os.ReadDir(root)
	if err != nil {
		w.Fatal(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		sources, _ := filepath.Glob(filepath.Join(root, name, "*.go"))
		if len(sources) > 0 || slices.Contains([]string{"cmd", "examples", "internal"}, name) {
			err = errors.Join(err, os.CopyFS(filepath.Join(w.dir, name), os.DirFS(filepath.Join(root, name))))
		}
	}
	if err != nil {
		w.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(root, "*.go"))
	for _, path := range append(files, filepath.Join(root, "go.mod"), filepath.Join(root, "go.sum")) {
		w.write(filepath.Base(path), w.read(path))
	}
}

func TestPackagesImportOnlyWhatTheManualAllows(t *testing.T) {
	const module = "example.com/backtest/"
	page, names := newWorkspace(t).read(filepath.Join(testenv.Root(), "docs", "architecture.md")), regexp.MustCompile("`([a-z/]+)`")
	rows := regexp.MustCompile(`(?m)^\| (`+"`[a-z/`, ]+`"+`) \|[^|]+\|([^|]*)\|$`).FindAllStringSubmatch(page, -1)
	for _, row := range rows {
		for _, name := range names.FindAllStringSubmatch(row[1], -1) {
			pkg, err := build.ImportDir(filepath.Join(testenv.Root(), name[1]), 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, path := range pkg.Imports {
				own, isOwn := strings.CutPrefix(path, module)
				if isOwn && !strings.Contains(own, "internal/") && own != "option" &&
					row[2] != " all " && !strings.Contains(row[2], "`"+own+"`") {
					t.Errorf("%s imports %s", name[1], own)
				}
			}
		}
	}
	if len(rows) < 10 {
		t.Errorf("found only %d packages in the manual", len(rows))
	}
}

func TestChangelogStartsWithThisVersion(t *testing.T) {
	_, sections, _ := strings.Cut(newWorkspace(t).read(filepath.Join(testenv.Root(), "CHANGELOG.md")), "\n## ")
	if !strings.HasPrefix(sections, version.Base) {
		t.Errorf("the changelog does not start with %s", version.Base)
	}
}
