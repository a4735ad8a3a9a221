package scan

import (
	"slices"
	"strings"
	"testing"
)

func TestLinesEndAlikeInChunksOfAnySize(t *testing.T) {
	const input = "a\nb\r\nc\r\rd\n"
	for size := 1; size <= len(input); size++ {
		var s Splitter
		var lines []string
		for chunk := range slices.Chunk([]byte(input), size) {
			for len(chunk) > 0 {
				text, rest, ended := s.Next(chunk)
				if chunk = rest; ended {
					lines = append(lines, string(text))
				}
			}
		}
		if got := strings.Join(lines, "|"); got != "a|b|c||d" {
			t.Errorf("%d bytes at a time give %q", size, got)
		}
	}
}

func TestLinesAreJoinedAndPartedIntoRecords(t *testing.T) {
	for input, want := range map[string]string{
		"1,\"two\nlines\",3\n4":    `1,"two lines",3|4`,
		"{\n \"a\": 1\n}\nplain":   `{ "a": 1 }|plain`,
		`[{"a":1},{"a":2}]`:        `{"a":1}|{"a":2}`,
		"{\"a\":\"torn\n{\"a\":2}": `{"a":"torn|{"a":2}`,
	} {
		var j Joiner
		var records []string
		emit := func(l Line) { records = append(records, string(l.Text)) }
		for text := range strings.SplitSeq(input, "\n") {
			j.Add(Line{Text: []byte(text)}, emit)
		}
		if j.Flush(emit); strings.Join(records, "|") != want {
			t.Errorf("%q gives %q", input, records)
		}
	}
}

func TestOnlyARowSettlesTheCodePage(t *testing.T) {
	for row, want := range map[bool]string{false: "°", true: "Â°"} {
		var coder Transcoder
		coder.Begin(nil, "")
		coder.Decode([]byte("21\xb0"))
		if coder.Confirm(row); string(coder.Decode([]byte("°"))) != want {
			t.Errorf("after a line that is a row (%v), the page is %q", row, coder.Charset)
		}
	}
}

func TestOffsetKnowsAPartFromACopy(t *testing.T) {
	text := []byte("12 12")
	if part, copied := Offset(text, text[3:]), Offset(text, []byte("12")); part != 3 || copied != -1 {
		t.Errorf("got %d and %d", part, copied)
	}
}
