package protocol

import (
	"fmt"
	"testing"
)

func TestEachProtocolReadsItsOwnLinesAlone(t *testing.T) {
	cases := []struct {
		parse      func(*Parser, []byte) bool
		line, want string
	}{
		{(*Parser).Teleplot, ">a:10:1;20:2", "[10 a=1][20 a=2]"},
		{(*Parser).StatsD, "hits:2|c|@0.5", "[ hits=4]"},
		{(*Parser).Graphite, "lab.a 1.5 1741947330", "[1741947330 lab.a=1.5]"},
		{(*Parser).Influx, "rig,id=2 a=1.5,n=3i 1741947330000", "[1741947330000 a=1.5 n=3]"},
		{(*Parser).NMEA, "$INHDT,90.00,T*2C", "[ INHDT.heading=90.00]"},
	}
	for i, reader := range cases {
		for j, c := range cases {
			got, p := "", Parser{State: &State{}, Guessing: true}
			p.Emit = func() {
				got += fmt.Sprintf("[%s", p.Stamp)
				for _, f := range p.Fields {
					got += fmt.Sprintf(" %s=%s", f.Name, f.Text)
				}
				got += "]"
			}
			if ok := reader.parse(&p, []byte(c.line)); ok != (i == j) || ok && got != c.want || !ok && got != "" {
				t.Errorf("the reader of %q, given %q: %v, %s", reader.line, c.line, ok, got)
			}
		}
	}
}
