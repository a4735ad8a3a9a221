package main

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers is the order of docs/architecture.md. A package imports only packages
// of earlier layers, and of its own entry. A folder belongs to the longest entry
// that holds it.
func layers() [][]string {
	return [][]string{
		{"internal/fft", "internal/lags/kernel", "internal/parallel", "internal/state/sealed", "internal/state/statetest"},
		{"internal/paths", "internal/output/stall"},
		{"core/braid", "core/dkf", "sources"},
		{"internal/sample", "internal/text", "internal/synth", "internal/filter/meter", "internal/input/decode/layout"},
		{"internal/state/v1", "internal/input/codes"},
		{"internal/state", "internal/input/derive", "internal/input/unpack", "internal/input/decode", "internal/input/align", "internal/input/record", "internal/input/spool", "internal/history", "internal/lags", "internal/filter/link", "internal/synth/demo"},
		{"internal/filter/boardtest", "internal/view", "internal/input/feed", "internal/input/offset", "internal/output/wording", "internal/output/tree"},
		{"internal/output/compare"},
		{"internal/filter/bank", "internal/output/report", "internal/output/metrics", "internal/output/remote"},
		{"internal/filter/send", "internal/filter/trial", "internal/output/alert"},
		{"internal/settings"},
		{"internal/input"},
		{"internal/monitor", "internal/term", "internal/output/chart"},
		{"tui", "internal/output/picture"},
		{"internal/output/page"},
		{"cmd/lagtop", "internal/tools"},
	}
}

func placeOf(folder string) (layer int, owner string) {
	layer = -1
	for i, packages := range layers() {
		for _, p := range packages {
			if strings.HasPrefix(folder+"/", p+"/") && len(p) > len(owner) {
				layer, owner = i, p
			}
		}
	}
	return layer, owner
}

func TestImportsRunOneWay(t *testing.T) {
	err := filepath.WalkDir(projectRoot, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		} else if entry.Name() == ".git" {
			return fs.SkipDir
		}
		folder, _ := filepath.Rel(projectRoot, path)
		for _, file := range productFiles(t, folder) {
			for _, imported := range file.Imports {
				if fault := importFault(filepath.ToSlash(folder), strings.Trim(imported.Path.Value, `"`)); fault != "" {
					t.Errorf("%s imports %s: %s", folder, imported.Path.Value, fault)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func importFault(folder, imported string) string {
	layer, owner := placeOf(folder)
	target, ours := strings.CutPrefix(imported, "github.com/lagtop/lagtop/")
	targetLayer, targetOwner := placeOf(target)
	switch {
	case layer < 0:
		return "the package has no layer"
	case ours && targetOwner != owner && targetLayer >= layer:
		return "that is not in an earlier layer"
	case strings.HasPrefix(folder, "core/") && slices.Contains([]string{"os", "net", "time"}, imported):
		return "the cores have no I/O and no clock"
	}
	return ""
}
