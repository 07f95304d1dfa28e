package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// wheelPlatforms holds each platform's tags. The binary is static, so any Linux will do.
var wheelPlatforms = map[string][]string{
	"linux/amd64": {"manylinux2014_x86_64", "musllinux_1_1_x86_64"}, "linux/arm64": {"manylinux2014_aarch64", "musllinux_1_1_aarch64"},
	"darwin/amd64": {"macosx_12_0_x86_64"}, "darwin/arm64": {"macosx_12_0_arm64"},
	"windows/amd64": {"win_amd64"}, "windows/arm64": {"win_arm64"},
}

// distribution is the name in the names of files. The package is imported as backtest, but another distribution has that name.
const distribution = "olps_backtest"

const metadata = `Metadata-Version: 2.2
Name: olps-backtest
Version: %s
Summary: Backtest online portfolio-selection strategies
Requires-Python: >=3.11
Requires-Dist: numpy>=1.24
Requires-Dist: pandas>=2
`

func infoFolder(version string) string {
	return distribution + "-" + pythonVersion(version) + ".dist-info/"
}

// packWheel packs the Python package with the binary and the notices, which are in the folder built.
func packWheel(built, platform, version string) (file, error) {
	var files []file
	for _, from := range [][2]string{
		{"python/backtest/*.py", "backtest/"}, {"python/backtest/py.typed", "backtest/"},
		{filepath.Join(built, "backtest*"), "backtest/bin/"}, {filepath.Join(built, "THIRD-PARTY-*"), infoFolder(version)},
	} {
		paths, _ := filepath.Glob(from[0])
		for _, path := range paths {
			contents, err := os.ReadFile(path)
			if err != nil {
				return file{}, err
			}
			files = append(files, file{from[1] + filepath.Base(path), contents})
		}
	}
	return wheelOf(files, platform, version)
}

// wheelOf adds the metadata to some files, and packs them.
func wheelOf(files []file, platform, version string) (file, error) {
	tags, known := wheelPlatforms[platform]
	if !known {
		return file{}, fmt.Errorf("there is no wheel for %s", platform)
	}
	info := infoFolder(version)
	files = append(files, []file{
		{info + "METADATA", fmt.Appendf(nil, metadata, pythonVersion(version))},
		{info + "WHEEL", []byte("Wheel-Version: 1.0\nGenerator: backtest\nRoot-Is-Purelib: false\n" +
			"Tag: py3-none-" + strings.Join(tags, "\nTag: py3-none-") + "\n")},
		{info + "entry_points.txt", []byte("[console_scripts]\nbacktest = backtest.__main__:main\n")},
	}...)
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.contents)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.contents))
	}
	packed, err := zipFiles(append(files, file{info + "RECORD", append(record, info+"RECORD,,\n"...)}))
	return file{distribution + "-" + pythonVersion(version) + "-py3-none-" + strings.Join(tags, ".") + ".whl", packed}, err
}

func zipFiles(files []file) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate}
		header.SetMode(0o644)
		if strings.Contains(f.name, "/bin/") {
			header.SetMode(0o755)
		}
		entry, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.contents); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}
