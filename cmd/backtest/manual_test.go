package main

import (
	"errors"
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.com/backtest/internal/testenv"
	"example.com/backtest/internal/version"
	"example.com/backtest/strategies"
)

// Each page's blocks marked sh run in order, in a copy of the repository.
func TestManualsCommandsWork(t *testing.T) {
	root := testenv.Root()
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t)
	w.copySource(root)
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		for i, match := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(w.read(page), -1) {
			t.Run(fmt.Sprint(filepath.Base(page), "/", i+1), func(t *testing.T) {
				script := regexp.MustCompile(`(?m)^go (test \./\.\.\.|install).*$`).ReplaceAllString(match[1], "") // CI runs those itself
				for _, program := range []string{"sh", "python3", "parallel"} {
					if program == "sh" || strings.Contains(script, program+" ") {
						testenv.Program(t, program)
					}
				}
				if regexp.MustCompile(`(?m)^go `).MatchString(script) && !testenv.Long() {
					t.Skip("compiles programs")
				}
				if output, err := w.command("sh", "-e", "-c", script).CombinedOutput(); err != nil {
					t.Errorf("%s\n%v\n%s", script, err, output)
				}
			})
		}
	}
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

func TestManualNamesEveryFlag(t *testing.T) {
	manual := newWorkspace(t).read(filepath.Join(testenv.Root(), "docs", "commands.md"))
	root := (&app{catalogue: strategies.Builtin()}).commands()
	for _, cmd := range append(root.Commands(), root) {
		cmd.LocalFlags().VisitAll(func(option *pflag.Flag) {
			if !regexp.MustCompile("`--" + option.Name + "[ `]").MatchString(manual) {
				t.Errorf("--%s of %s is missing", option.Name, cmd.Name())
			}
		})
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
