package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// buildForPython makes one of the three things that pip and build ask a checkout for, for this machine.
func buildForPython(kind, version string) (_ file, err error) {
	stage, err := os.MkdirTemp("", "backtest-release")
	if err != nil {
		return file{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	platform := runtime.GOOS + "/" + runtime.GOARCH
	switch kind {
	case "wheel":
		if err := compile(stage, platform, version); err != nil {
			return file{}, err
		}
		return packWheel(stage, platform, version)
	case "editable":
		return packEditable(platform, version)
	case "sdist":
		return packSource(stage, platform, version)
	}
	return file{}, fmt.Errorf("%q is not wheel, editable or sdist", kind)
}

// packEditable builds the binary into the checkout's package, and packs a wheel that only points there.
func packEditable(platform, version string) (file, error) {
	folder, err := filepath.Abs("python")
	if err != nil {
		return file{}, err
	}
	if err := compile(filepath.Join(folder, "backtest", "bin"), platform, version); err != nil {
		return file{}, err
	}
	return wheelOf([]file{{distribution + ".pth", []byte(folder + "\n")}}, platform, version)
}

// packSource packs all that it takes to build a wheel on any platform, and nothing else that lies in the checkout.
func packSource(stage, platform, version string) (file, error) {
	var format strings.Builder
	for _, field := range []string{"GoFiles", "IgnoredGoFiles", "SFiles", "HFiles", "IgnoredOtherFiles", "EmbedFiles"} {
		format.WriteString("{{range ." + field + `}}{{slice $.Dir (len $.Module.Dir)}}/{{.}}{{"\n"}}{{end}}`)
	}
	listing, err := goTool(platform, "list", "-f", format.String(), "./...")
	if err != nil {
		return file{}, err
	}
	paths, _ := filepath.Glob("python/backtest/*.py")
	paths = append(paths, "python/backtest/py.typed", "python/build_backend.py",
		"go.mod", "go.sum", "README.md", "CHANGELOG.md", uPlotLicence)
	for line := range strings.Lines(string(listing)) {
		paths = append(paths, "."+strings.TrimSpace(line))
	}
	const project = "[build-system]\nrequires = []\nbuild-backend = \"build_backend\"\nbackend-path = [\"python\"]\n"
	name := distribution + "-" + pythonVersion(version)
	write := func(path string, contents []byte) error {
		path = filepath.Join(stage, name, path)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, contents, 0o644))
	}
	err = errors.Join(write("pyproject.toml", []byte(project)), write("PKG-INFO", fmt.Appendf(nil, metadata, pythonVersion(version))))
	for _, path := range paths {
		contents, readErr := os.ReadFile(path)
		err = errors.Join(err, readErr, write(path, contents))
	}
	if err != nil {
		return file{}, err
	}
	return packTar(name, stage)
}
