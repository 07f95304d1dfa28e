package output

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// cut truncates a file and keeps its time, as a power cut does.
func cut(t *testing.T, dir, name string, size int64) {
	t.Helper()
	path := filepath.Join(dir, name)
	info, err := os.Stat(path)
	check(t, err)
	check(t, os.Truncate(path, size))
	check(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
}

// commitAndRecover returns the subfolder of what was in the way, moved out of the folder.
func commitAndRecover(t *testing.T, dir string, files contents) string {
	t.Helper()
	f, err := staged(dir, files)
	check(t, err)
	check(t, f.Commit())
	moved := filepath.Join(t.TempDir(), "recovered")
	check(t, os.Rename(f.Recovered(), moved))
	return moved
}

func TestAReportThatIsCutShortDoesNotBlockItsFolder(t *testing.T) {
	dir := t.TempDir()
	check(t, commit(dir, contents{"summary.csv": "old", "wealth.csv": "old", "summary.tex": "old"}))
	save(t, dir, "notes.txt", "")
	save(t, dir, "summary.csv", "")
	cut(t, dir, "summary.tex", 0)
	cut(t, dir, "wealth.csv", 2)
	recovered := commitAndRecover(t, dir, contents{"summary.csv": "new", "wealth.csv": "new"})
	holds(t, dir, contents{"summary.csv": "new", "wealth.csv": "new", "notes.txt": ""})
	holds(t, recovered, contents{"wealth.csv": "ol"})

	later := time.Now().Add(time.Hour)
	check(t, os.Chtimes(save(t, dir, "wealth.csv", "ne"), later, later))
	refused(t, commit(dir, nil), "wealth.csv has been changed")
}

func TestAManifestThatIsCutShortDoesNotBlockItsFolder(t *testing.T) {
	for _, text := range []string{"", `{"format_version":1,"fil`, "\x00\x00\x00", "{\"for\x00\x00"} {
		dir, later := t.TempDir(), time.Now().Add(time.Hour)
		check(t, commit(dir, contents{"summary.csv": "old", "wealth.csv": "old"}))
		cut(t, dir, "summary.csv", 0)
		save(t, dir, "notes.txt", "mine")
		save(t, dir, manifestName, text)
		check(t, os.Chtimes(save(t, dir, "weights.csv", "mine"), later, later))
		refused(t, commit(dir, contents{"weights.csv": "new"}), "weights.csv is not from an earlier run")
		refused(t, commit(dir, nil, filepath.Join(dir, "wealth.csv")), "wealth.csv is an input")

		recovered := commitAndRecover(t, dir, contents{"summary.csv": "new", "wealth.csv": "new"})
		holds(t, dir, contents{"summary.csv": "new", "wealth.csv": "new", "notes.txt": "mine", "weights.csv": "mine"})
		holds(t, recovered, contents{"wealth.csv": "old"})
	}
}

func TestOnlyADurableFolderIsSyncedAndBeforeItsFilesAppear(t *testing.T) {
	original := syncFile
	t.Cleanup(func() { syncFile = original })
	for durable, want := range map[bool][]string{true: {"shard.bin", manifestName}, false: nil} {
		dir, synced := t.TempDir(), []string(nil)
		syncFile = func(path string) error {
			if !exists(filepath.Join(dir, "shard.bin")) {
				synced = append(synced, filepath.Base(path))
			}
			return original(path)
		}
		f, err := staged(dir, contents{"shard.bin": "1"})
		check(t, err)
		f.Durable = durable
		check(t, f.Commit())
		if !slices.Equal(synced, want) {
			t.Errorf("synced %v, want %v", synced, want)
		}
	}
}
