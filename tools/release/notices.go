package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const uPlotLicence = "reports/page/assets/uplot-licence.txt"

// licenceNotices gathers the licence files of all that a platform's binary holds. They may lie anywhere
// from a linked package's folder up to its module's.
func licenceNotices(platform string) ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}\n{{end}}{{end}}"
	listing, err := goTool(platform, "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	root, err := goTool(platform, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	files := map[string][]string{
		"The Go standard library":            licenceFiles(strings.TrimSpace(string(root))),
		"uPlot, which draws reports' charts": {uPlotLicence},
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		module, top := fields[0], fields[1]
		for dir := fields[2]; len(dir) >= len(top); dir = filepath.Dir(dir) {
			files[module] = append(files[module], licenceFiles(dir)...)
		}
	}

	notices := []byte("backtest holds the following software, under these terms.\n")
	for _, module := range slices.Sorted(maps.Keys(files)) {
		if len(files[module]) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		notices = fmt.Appendf(notices, "\n%s\n%s\n", strings.Repeat("=", 78), module)
		for _, path := range slices.Compact(slices.Sorted(slices.Values(files[module]))) {
			terms, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			notices = fmt.Appendf(notices, "\n%s\n", bytes.TrimSpace(terms))
		}
	}
	return notices, nil
}

// licenceFiles also takes the contents of a folder of licences, as gonum has.
func licenceFiles(dir string) (paths []string) {
	named := regexp.MustCompile(`(?i)licen[cs]e|^(copying|notice|patents)`)
	entries, _ := os.ReadDir(dir) // a module left without any file is reported
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case !named.MatchString(entry.Name()) || filepath.Ext(path) == ".go":
		case entry.IsDir():
			paths = append(paths, licenceFiles(path)...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}
