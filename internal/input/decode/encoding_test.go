package decode

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

func TestEncodingsAndLineEnds(t *testing.T) {
	f := form{format: "csv", head: "a °C,b €\n", row: "«a»,«b»", channels: "a °C|b €"}
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			input, err := e.NewEncoder().String(strings.ReplaceAll(strings.TrimSpace(f.text(300)), "\n", end))
			if err != nil {
				t.Fatal(err)
			}
			f.check(t, decodeChunks(input, Options{}, 1), 300)
			f.check(t, decodeFile(t, input, Options{}), 300)
		}
	}
}

func encoded(t *testing.T, name, text string) string {
	t.Helper()
	out, err := scan.EncodingNamed(name).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func labelled(names string) form {
	a, b, _ := strings.Cut(names, "|")
	return form{format: "labelled", row: a + ": «a», " + b + ": «b»", channels: names}
}

var scripts = map[string]string{
	"shift_jis": "温度|ポンプ流量", "gbk": "入口温度|压力", "euc-kr": "입구온도|압력", "windows-1251": "Температура|Напор",
	"windows-1252": "Größe|PRESSÃO", "utf-8": "入口|Größe", "utf-16le": "入口|𝑥", "utf-16be": "入口|𝑥",
}

func TestNamedEncodings(t *testing.T) {
	more := map[string]string{"cp850": "Größe|Höhe", "iso-2022-jp": "温度|流量", "IBM037": "Größe|Höhe", "KOI8-R": "вход|выход"}
	for _, all := range []map[string]string{scripts, more} {
		for name, names := range all {
			f := labelled(names)
			input := encoded(t, name, f.text(40))
			f.check(t, decodeChunks(input, Options{Encoding: name}, 1), 40)
			f.check(t, decodeFile(t, input, Options{Encoding: name}), 40)
		}
	}
	f := labelled("入口|b")
	f.check(t, decodeFile(t, encoded(t, "utf-16be", "\ufeff"+f.text(40)), Options{Encoding: "UTF-16"}), 40)
}

func TestANameThatCouldBeInAnotherCodePageIsTold(t *testing.T) {
	all := map[string]string{"windows-1250": "Külső|b", "windows-1254": "Sıcaklık|b", "iso-8859-15": "Größe °C|Débit m³/h"}
	maps.Copy(all, scripts)
	for name, names := range all {
		input := encoded(t, name, strings.Replace(names, "|", ",", 1)+"\n"+render("«a»,«b»", 40, 0))
		r := decodeFile(t, input, Options{})
		if sure := name == "utf-8" || name == "iso-8859-15"; !strings.HasPrefix(name, "utf-16") && (sure == r.warns("--encoding") || sure && r.names() != names) {
			t.Errorf("%s: %s", name, r.summary())
		}
		if r = decodeFile(t, input, Options{Encoding: name}); r.names() != names || r.warns("--encoding") {
			t.Errorf("%s, named: %s", name, r.summary())
		}
	}
}

func TestLateSignIsNotGarbled(t *testing.T) {
	for _, name := range []string{"utf-8", "windows-1252"} {
		for _, head := range []string{strings.Repeat("# notes\n", 300) + "a,b°", "a," + strings.Repeat(" ", 2000) + "b°"} {
			if r := decodeFile(t, encoded(t, name, head+"\n"+render("«a»,«b»", 40, 0)), Options{}); r.names() != "a|b°" || len(r.Warnings) > 0 {
				t.Errorf("%s: %s", name, r.summary())
			}
		}
		for _, noise := range []string{"", "\xff\xfe\x80\x01\n", "\xff\xf1\x00\x02\x03\x04\n", "ok\xb0\n"} {
			v := newDevice(Options{})
			v.send(noise+render("a: «a»", 200, 0)+encoded(t, name, render("a: «a», b°: «b»", 20, 0)), 1)
			if v.finish(v.d); v.names() != "a|b°" || v.count("a") != 220 {
				t.Errorf("%s after %q: %s", name, noise, v.summary())
			}
		}
	}
}

// Release 1.0 saved these states one byte past the middle of the same input.
func TestOldCheckpointKeepsItsEncoding(t *testing.T) {
	for name, names := range scripts {
		f := labelled(names)
		text := f.text(600)
		if strings.HasPrefix(name, "utf-16") {
			text = "\ufeff" + text
		}
		input := []byte(encoded(t, name, text))
		saved, err := os.ReadFile("testdata/encodings/" + name + ".v1")
		d, r := New(Options{}), &result{}
		if err != nil || d.UnmarshalBinary(saved) != nil {
			t.Fatal(name, err)
		}
		d = restored(t, d, Options{})
		r.err = d.Feed(&r.Batch, input[len(input)/2|1:], math.NaN())
		r.finish(d)
		if r.names() != names || r.Lines != 600 || r.Used != 600 || r.Skipped > 0 || len(r.Warnings) > 0 && name != "windows-1252" || len(r.Rows) < 290 {
			t.Fatalf("%s: %s", name, r.summary())
		}
		if whole := decodeAll(text, Options{}); !slices.Equal(r.Values, whole.Values[len(whole.Values)-len(r.Values):]) {
			t.Errorf("%s: the values differ", name)
		}
	}
}

func TestBinaryFilesAreToldFromText(t *testing.T) {
	var book bytes.Buffer
	w := zip.NewWriter(&book)
	for _, name := range []string{"[Content_Types].xml", "xl/workbook.xml"} {
		part, _ := w.Create(name)
		fmt.Fprint(part, "<a/>")
	}
	w.Close()
	noise := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for input, want := range map[string]string{
		"\x89LAGSTA\n\x01 1,2\n3,4\n": "checkpoint", book.String(): "xlsx", "PAR1\x15\x04" + string(noise): "parquet", "SQLite format 3\x00\x10\x00": "sqlite", "%PDF-1.4\n%\xe2\xe3\n": "pdf",
		"\x89HDF\r\n\x1a\n" + string(noise): "HDF", "\x93NUMPY\x01\x00v\x00{'shape': (625,)}\n" + string(noise): "NUMPY",
	} {
		d, piped := New(Options{FromStart: true}), &result{}
		piped.err = d.Feed(&piped.Batch, []byte(input), 1)
		for _, r := range []*result{decodeFile(t, input, Options{}), piped} {
			if r.err == nil || !strings.Contains(r.err.Error(), want) {
				t.Errorf("want an error with %q: %.200s", want, r.summary())
			}
		}
	}
	rows := render("«a»,«b»", 300, 0)
	for _, input := range []string{
		"PAR1,PAR2\n" + rows, "MZ,°C\n" + rows, string(noise[:300]) + "\n" + rows, strings.Repeat("\x00", 5000) + rows, rows + "\x1a", encoded(t, "utf-16le", rows),
	} {
		if r := decodeFile(t, input, Options{}); r.err != nil || len(r.Rows) != 300 {
			t.Errorf("%.20q: %.200s", input, r.summary())
		}
	}
}

func TestEveryOddByteIsSeenInEveryPlace(t *testing.T) {
	for b := range 256 {
		for at := range 19 {
			text := bytes.Repeat([]byte("~ "), 10)
			if text[at] = byte(b); scan.IsOrdinary(text) != (b >= ' ' && b <= '~' || b == '\t') {
				t.Fatalf("%q", text)
			}
		}
	}
}
