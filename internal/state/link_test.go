//go:build unix

package state

import (
	"os"
	"strings"
	"testing"
)

func TestALinkSharesTheLockAndOutlastsASave(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink("rig.state", "link"); err != nil {
		t.Fatal(err)
	}
	f, _, err := Open("link")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	for _, when := range []string{"before", "after"} {
		if _, _, err := Open("rig.state"); err == nil || !strings.Contains(err.Error(), "in use") {
			t.Errorf("a second user, %s a save: %v", when, err)
		}
		if err := f.Save(Draft{}, nil); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := os.ReadFile("rig.state")
	if _, err := os.Readlink("link"); err != nil || len(data) == 0 {
		t.Errorf("the link: %v; its target has %d bytes", err, len(data))
	}
}

func TestOnlyAnOrdinaryFileHoldsState(t *testing.T) {
	if _, _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not an ordinary file") {
		t.Errorf("got %v", err)
	}
}
