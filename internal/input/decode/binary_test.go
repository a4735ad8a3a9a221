package decode

import (
	"fmt"
	"strings"
	"testing"
)

func TestABinaryFileIsNamedWithAWayToConvertIt(t *testing.T) {
	padding := strings.Repeat("\x00\x01", 400)
	for head, want := range map[string]string{
		"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": "--convert-to xlsx",
		"SQLite format 3\x00":              "sqlite3 -csv",
		"fLaC\x00\x00\x00\x22":             "ffmpeg",
		"7z\xbc\xaf\x27\x1c":               "7z x",
		"TDSm\x0e\x00\x00\x00":             "npTDMS",
		fmt.Sprintf("%-124s\x00\x01IM", "MATLAB 5.0 MAT-file, ..."): "writetable",
	} {
		if err := refuseBinary([]byte(head + padding)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.8q: want an error with %q; got %v", head, want, err)
		}
	}
}
