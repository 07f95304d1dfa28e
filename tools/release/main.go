// Command release builds for each platform an archive, with the manual and third-party licence notices, and a
// Python wheel; and a file of their checksums. Run it from the repository's top folder.
//
//	go run ./tools/release [-out DIR] [-only OS/ARCH] [-python KIND] VERSION
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

const program = "./cmd/backtest"

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "where the archives go")
	only := flag.String("only", "", "build for just this OS/ARCH")
	python := flag.String("python", "", "build just the wheel, editable or sdist for this machine, and print its name")
	flag.Parse()
	if flag.NArg() != 1 || !semanticVersion.MatchString(flag.Arg(0)) {
		log.Fatal("usage: release [-out DIR] [-only OS/ARCH] [-python KIND] v1.2.3")
	}
	if *only != "" {
		platforms = []string{*only}
	}
	err := os.MkdirAll(*out, 0o755)
	if err == nil && *python != "" {
		err = releasePython(*out, *python, flag.Arg(0))
	} else if err == nil {
		err = release(*out, flag.Arg(0))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func releasePython(out, kind, version string) error {
	f, err := buildForPython(kind, version)
	if err != nil {
		return err
	}
	fmt.Println(f.name)
	return os.WriteFile(filepath.Join(out, f.name), f.contents, 0o644)
}

func release(out, version string) error {
	var sums []byte
	for _, platform := range platforms {
		files, err := build(platform, version)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		for _, f := range files {
			if err := os.WriteFile(filepath.Join(out, f.name), f.contents, 0o644); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(f.contents), f.name)
			log.Print(filepath.Join(out, f.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// goTool runs the go command for a platform, and returns its output.
func goTool(platform string, args ...string) ([]byte, error) {
	system, arch, _ := strings.Cut(platform, "/")
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	return cmd.Output()
}

type file struct {
	name     string
	contents []byte
}

func build(platform, version string) (_ []file, err error) {
	stage, err := os.MkdirTemp("", "backtest-release")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name := "backtest-" + version + "-" + strings.ReplaceAll(platform, "/", "-")
	top := filepath.Join(stage, name)
	if err := cmp.Or(copyManual(top), compile(top, platform, version)); err != nil {
		return nil, err
	}
	archive, archiveErr := pack(name, stage, platform)
	wheel, wheelErr := packWheel(top, platform, version)
	return []file{archive, wheel}, errors.Join(archiveErr, wheelErr)
}

// compile writes the binary and its notices to a folder.
func compile(folder, platform, version string) error {
	ldflags := "-s -w -X example.com/backtest/internal/version.release=" + version
	if _, err := goTool(platform, "build", "-trimpath", "-ldflags", ldflags, "-o", folder+string(filepath.Separator), program); err != nil {
		return err
	}
	notices, err := licenceNotices(platform)
	return cmp.Or(err, os.WriteFile(filepath.Join(folder, "THIRD-PARTY-NOTICES.txt"), notices, 0o644))
}

func pack(name, stage, platform string) (file, error) {
	if !strings.HasPrefix(platform, "windows/") {
		return packTar(name, stage)
	}
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	err := errors.Join(w.AddFS(os.DirFS(stage)), w.Close())
	return file{name + ".zip", packed.Bytes()}, err
}

func packTar(name, stage string) (file, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(os.DirFS(stage)), w.Close(), compressed.Close())
	return file{name + ".tar.gz", packed.Bytes()}, err
}

func copyManual(top string) error {
	err := errors.Join(
		os.CopyFS(filepath.Join(top, "docs"), os.DirFS("docs")),
		os.CopyFS(filepath.Join(top, "examples"), os.DirFS("examples")),
	)
	for _, name := range []string{"README.md", "CHANGELOG.md"} {
		contents, readErr := os.ReadFile(name)
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(top, name), contents, 0o644))
	}
	return err
}
