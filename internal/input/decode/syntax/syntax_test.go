package syntax

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

func TestALineIsPartedIntoCells(t *testing.T) {
	for _, c := range []struct {
		Dialect
		line, want string
	}{
		{Dialect{Delimiter: ','}, `1, "a,""b""" ,,2`, `1|a,"b"||2`},
		{Dialect{Delimiter: ','}, "(1, 2);", "1|2"},
		{Dialect{Delimiter: ',', Grouped: 2}, "7.5,1,012.5", "7.5|1012.5"},
		{Dialect{Delimiter: ' '}, " 10:15:30 PM\t 2", "10:15:30 PM|2"},
		{Dialect{Delimiter: ' ', Signs: true}, "-   2.5 g", "-2.5|g"},
		{Dialect{Delimiter: ';', Prefixed: true}, "10:15:30.250 -> 1;2", "1|2"},
	} {
		if cells, _ := c.Split(nil, []byte(c.line)); string(bytes.Join(cells, []byte("|"))) != c.want {
			t.Errorf("%q gives %q", c.line, cells)
		}
	}
}

func TestWordsArePlacedUnderTheirColumns(t *testing.T) {
	for line, want := range map[string]string{"   1       3": `["1" "" "3"] false`, "a b    c": `["a b" "c" ""] true`} {
		text := []byte(line)
		if cells, joined := Place(SplitSpaces(nil, text), text, []int{4, 8, 12}); fmt.Sprintf("%q %v", cells, joined) != want {
			t.Errorf("%q gives %q, %v", line, cells, joined)
		}
	}
}

func TestALineIsPartedIntoNamedValues(t *testing.T) {
	for _, c := range []struct{ format, line, want string }{
		{"labelled", "I (48210) rig: Air temp: 21.4 C, v = 1, 2", "48210@rig Air temp=21.4 C v.0=1 v.1=2"},
		{"labelled", "+0.499 a=1", "+0.499@ a=1"},
		{"labelled", "+21.4 max:100", "@ col1=+21.4 max=100"},
		{"json", `lab/x {"a":{"b":1},"c":[2,3]}`, "@lab/x a.b=1 c.0=2 c.1=3"},
		{"pattern", "T21.4 H40", "@ T=21.4 H=40"},
		{"pattern", "0+1.5-2.5", "@ col1=0 col2=+1.5 col3=-2.5"},
		{"pattern", "{at 10:15:30} esp32 #7 is  nan", "@ time=10:15:30 level=nan"},
		{"pattern", "T21.4 H40 and more", ""},
		{"labelled", "got 'a=1' at -87 dBm", "@ a=1 signal=-87 dBm"},
		{"teleplot", ">a:1500:21.4", "1500@ a=21.4"},
	} {
		var got strings.Builder
		p := Parser{State: &State{}, Guessing: true}
		p.Known.Patterns = []string{"T{}H{}", "{}{}{}", "{{at {time:stamp}} esp32 #{_} is {level}", "got 'a={_}' at {signal} dBm"}
		p.Emit = func() {
			fmt.Fprintf(&got, "%s@%s", p.Lead.Stamp, p.Lead.Tag)
			for _, f := range p.Fields {
				fmt.Fprintf(&got, " %s=%s", f.Name, f.Text)
			}
		}
		if p.Run(Named(c.format), []byte(c.line)); got.String() != c.want {
			t.Errorf("%q gives %q", c.line, got.String())
		}
	}
}
