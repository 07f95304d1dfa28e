package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

type contents map[string]string

func staged(dir string, files contents, inputs ...string) (*Folder, error) {
	f, err := Open(dir, inputs, []string{"summary.csv", "wealth.csv"})
	if err != nil {
		return nil, err
	}
	for name, text := range files {
		w, err := f.Create(name)
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		if err != nil {
			f.Discard()
			return nil, err
		}
	}
	return f, nil
}

func commit(dir string, files contents, inputs ...string) error {
	f, err := staged(dir, files, inputs...)
	if err != nil {
		return err
	}
	return f.Commit()
}

// holds checks all that a folder holds but the manifest.
func holds(t *testing.T, dir string, want contents) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	got := contents{}
	for _, entry := range entries {
		text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		got[entry.Name()] = string(text)
	}
	delete(got, manifestName)
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func refused(t *testing.T, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) || strings.Contains(err.Error(), stagePrefix) {
		t.Errorf("got the error %v, want one that says %q and names no hidden file", err, reason)
	}
}

func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestARunReplacesTheEarlierReportAndNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, ".", "notes.txt", "mine")
	check(t, commit(".", contents{"summary.csv": "1", "weights.csv": "1"}))
	check(t, commit(".", contents{"summary.csv": "2", "run.json": "2"}))
	holds(t, ".", contents{"summary.csv": "2", "run.json": "2", "notes.txt": "mine"})
}

func TestAFailedRunLeavesNoTrace(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "a", "b")
	f, err := staged(dir, contents{"summary.csv": "1"})
	check(t, err)
	f.Discard()
	f.Discard()
	holds(t, parent, contents{})
	if err := f.Commit(); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("Commit after Discard gave %v", err)
	}

	check(t, commit(dir, contents{"summary.csv": "1"}))
	f, err = staged(dir, contents{"summary.csv": "2"})
	check(t, err)
	f.Discard()
	holds(t, dir, contents{"summary.csv": "1"})
}

func TestTheUsersFilesAreNotReplaced(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "summary.csv", "mine")
	_, err := Open(dir, nil, []string{"summary.csv"})
	refused(t, err, "summary.csv is not from an earlier run")

	f, err := Open(dir, nil, []string{"run.json"})
	check(t, err)
	_, err = f.Create("run.json")
	check(t, err)
	save(t, dir, "run.json", "made during the run")
	refused(t, f.Commit(), "run.json is not from an earlier run")
	holds(t, dir, contents{"summary.csv": "mine", "run.json": "made during the run"})

	_, err = Open(filepath.Join(dir, "summary.csv"), nil, []string{"summary.csv"})
	refused(t, err, "is a file")
	_, err = Open(filepath.Join(dir, "summary.csv", "below"), nil, []string{"summary.csv"})
	refused(t, err, "cannot write the reports to")
}

func TestAnEditedFileIsTheUsers(t *testing.T) {
	dir, later := t.TempDir(), time.Now().Add(time.Hour)
	check(t, commit(dir, contents{"summary.csv": "1", "summary.tex": "1"}))
	check(t, os.Chtimes(save(t, dir, "summary.csv", "1"), later, later)) // as copying the folder would
	check(t, os.Chtimes(save(t, dir, "summary.tex", "x"), later, later))
	refused(t, commit(dir, contents{"summary.tex": "2"}), "summary.tex has been changed")
	check(t, commit(dir, contents{"summary.csv": "2"}))
	holds(t, dir, contents{"summary.csv": "2", "summary.tex": "x"})
}

func TestInputsSurvive(t *testing.T) {
	for name, link := range map[string]func(string, string) error{"symbolic": os.Symlink, "hard": os.Link} {
		t.Run(name, func(t *testing.T) {
			dir, elsewhere := t.TempDir(), t.TempDir()
			check(t, commit(dir, contents{"wealth.csv": "1", "weights.csv": "1"}))
			weights := filepath.Join(elsewhere, "mine.csv")
			if err := link(filepath.Join(dir, "weights.csv"), weights); err != nil {
				t.Skip(err)
			}
			refused(t, commit(dir, nil, filepath.Join(dir, "wealth.csv")), "wealth.csv is an input")
			refused(t, commit(dir, contents{"weights.csv": "2"}, weights), "weights.csv is an input")
			refused(t, commit(dir, nil, dir), "holds the data")
			check(t, commit(dir, contents{"wealth.csv": "2"}, "-", weights))
			check(t, commit(dir, contents{"wealth.csv": "3"}, elsewhere))
			holds(t, dir, contents{"wealth.csv": "3", "weights.csv": "1"})
			check(t, commit(dir, contents{"weights.csv": "4"}))
			holds(t, dir, contents{"weights.csv": "4"})
		})
	}
}

// A kill drops the run's locks and runs none of its code. Here it comes after each step of the swap.
func TestTheNextRunUndoesAKilledOne(t *testing.T) {
	earlier := contents{"a.csv": "old", "b.csv": "old"}
	for done := range 6 {
		dir := t.TempDir()
		check(t, commit(dir, earlier))
		f, err := staged(dir, contents{"b.csv": "newer", "c.csv": "newer"})
		check(t, err)
		s, next := f.stage, manifest{FormatVersion: formatVersion}
		for _, file := range f.files {
			check(t, file.Close())
			next.Files = append(next.Files, file.record)
		}
		steps := []func() error{
			func() error { return next.write(s.path) },
			func() error { return os.Rename(s.final("a.csv"), s.aside("a.csv")) },
			func() error { return os.Rename(s.final("b.csv"), s.aside("b.csv")) },
			func() error { return os.Rename(s.incoming("b.csv"), s.final("b.csv")) },
			func() error { return os.Rename(s.incoming("c.csv"), s.final("c.csv")) },
		}
		for _, step := range steps[:done] {
			check(t, step())
		}
		save(t, dir, folderLockName, "")
		check(t, s.lock.Unlock())

		f, err = Open(dir, nil, []string{"summary.csv"})
		check(t, err)
		f.Discard()
		holds(t, dir, earlier)
	}
}

func TestASwapThatFailsIsUndone(t *testing.T) {
	dir := t.TempDir()
	check(t, commit(dir, contents{"a.csv": "old", "b.csv": "old"}))
	f, err := staged(dir, contents{"a.csv": "newer"})
	check(t, err)
	check(t, os.MkdirAll(filepath.Join(f.stage.aside("b.csv"), "in the way"), 0o777))
	refused(t, f.Commit(), "b.csv cannot be replaced")
	holds(t, dir, contents{"a.csv": "old", "b.csv": "old"})
}

func TestRunsIntoOneFolderDoNotMix(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	report := func(id string) contents { return contents{"summary.csv": id, "wealth.csv": id, id + ".csv": id} }
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() {
			for round := range 10 {
				if err := commit(dir, report(strconv.Itoa(100*i+round))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	runs.Wait()
	last, err := os.ReadFile(filepath.Join(dir, "summary.csv"))
	check(t, err)
	holds(t, dir, report(string(last)))
}

func TestAManifestThatCannotBeTrustedStopsTheRun(t *testing.T) {
	for text, reason := range map[string]string{
		`{"format_version":4, "files": 7}`:                          "newer backtest",
		`{"format_version": 1, "fil"]`:                              "damaged",
		`{"format_version": 1, "files": [{"name": "../mine.csv"}]}`: "damaged",
	} {
		dir := t.TempDir()
		save(t, dir, manifestName, text)
		refused(t, commit(dir, nil), reason)
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(fmt.Sprintf(`{"format_version":%d,"files":[{"name":"mine.csv","size":4,"modified_ns":1,"crc32":2}]}`, formatVersion))
	f.Fuzz(func(t *testing.T, text string) {
		dir := t.TempDir()
		save(t, dir, manifestName, text)
		save(t, dir, "mine.csv", "mine")
		want := contents{"mine.csv": "mine"}
		if commit(dir, contents{"run.json": "1"}) == nil {
			want["run.json"] = "1"
		}
		holds(t, dir, want)
	})
}
