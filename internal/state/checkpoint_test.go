package state

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func saved(t *testing.T) (path string, data []byte) {
	path = filepath.Join(t.TempDir(), "rig.state")
	f, sections, err := Open(path)
	if err != nil || sections != nil {
		t.Fatalf("a new file gave %v, %v", sections, err)
	}
	defer f.Close()
	if err := f.Save(Draft{"lags": {[]byte("su"), []byte("ms")}, "empty": nil}, Settings{"source 1": {"rig.csv"}, "probes": {"32"}}); err != nil {
		t.Fatal(err)
	}
	data, _ = os.ReadFile(path)
	return path, data
}

func TestSectionsComeBackAndTheFileIsLocked(t *testing.T) {
	path, _ := saved(t)
	f, sections, err := Open(path)
	if err != nil || string(sections["lags"]) != "sums" {
		t.Fatalf("got %q, %v", sections, err)
	}
	defer f.Close()
	if _, _, err := Open(path); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second user: %v", err)
	}
}

func TestUnusableFilesAreNamedAndKept(t *testing.T) {
	for cause, spoil := range map[string]func([]byte) []byte{
		"checksum":                 func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
		"damaged":                  func(b []byte) []byte { return b[:len(b)-3] },
		"newer lagtop":             func(b []byte) []byte { b[len(magic)]++; return b },
		"not a lagtop checkpoint":  func([]byte) []byte { return []byte("time,a\n") },
		"made with `--probes=32`,": func(b []byte) []byte { return b },
	} {
		path, data := saved(t)
		data = spoil(data)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		f, sections, err := Open(path)
		if err == nil {
			err = f.Unusable(f.Check(sections, Settings{"source 1": {"rig.csv"}, "probes": {"8"}}))
			f.Close()
		}
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", cause, err)
		}
		if kept, _ := os.ReadFile(path); !bytes.Equal(kept, data) {
			t.Errorf("%s: the file was changed", cause)
		}
	}
}

func TestAFullDiskLeavesTheOldCheckpoint(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("no /dev/full here")
	}
	path, data := saved(t)
	if err := os.Symlink("/dev/full", path+".tmp"); err != nil {
		t.Fatal(err)
	}
	f := &File{path: path}
	err := f.Save(Draft{"lags": {[]byte("newer")}}, nil)
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "no space") || !bytes.Equal(kept, data) {
		t.Errorf("got %v, and the old file kept: %t", err, bytes.Equal(kept, data))
	}
}

func TestADifferenceIsSpeltAsItWouldBeTyped(t *testing.T) {
	saved := Settings{"source 1": {"a.csv"}, "source 1 only": {"x", "y"}}
	for want, now := range map[string]Settings{
		"`a.csv` as source 1, and this run has `b.csv` as source 1":                          {"source 1": {"b.csv"}},
		"`--only=x --only=y` for source 1, and this run has the default --only for source 1": {"source 1": {"a.csv"}},
		"the default --probes, and this run has `--probes=8`":                                {"probes": {"8"}},
	} {
		if err := saved.compare(now); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
