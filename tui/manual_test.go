package tui

import (
	"fmt"
	"os"
	"slices"
	"testing"
)

func TestManualListsTheKeys(t *testing.T) {
	const path = "../docs/keys.md"
	var keys []binding
	for _, scene := range scenes() {
		s := start(t, scene.snap, 120, 40, Options{})
		keys = append(keys, s.model.keysWith(s.model.desk.allPaneKeys())...)
	}
	page := "# Keys\n\nMade from the code by `go test ./tui -run Manual -update`.\n"
	for _, line := range slices.Concat(keyColumns(keys, 1)...) {
		if line.meaning == "" {
			page += fmt.Sprintf("\n| %s | |\n|---|---|\n", line.term)
		} else {
			page += fmt.Sprintf("| `%s` | %s |\n", line.term, line.meaning)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(path); string(written) != page {
		t.Error("docs/keys.md is stale: run with -update")
	}
}
