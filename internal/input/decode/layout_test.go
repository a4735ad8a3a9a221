package decode

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/input/decode/layout"
	"github.com/lagtop/lagtop/internal/input/decode/profiles"
)

// inspected returns the layout that is printed for an input, after some edits.
func inspected(t testing.TB, input string, o Options, edits ...string) Options {
	t.Helper()
	r := decodeFile(t, input, o)
	if len(r.Layouts) == 0 {
		t.Fatalf("no layout: %s", r.summary())
	}
	text := r.Layouts[0]
	for i := 0; i < len(edits); i += 2 {
		if !strings.Contains(text, edits[i]) {
			t.Fatalf("no %q in\n%s", edits[i], text)
		}
		text = strings.Replace(text, edits[i], edits[i+1], 1)
	}
	l, err := layout.Parse(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return Options{Layout: l, Encoding: o.Encoding, Zone: o.Zone, Missing: o.Missing}
}

func (r *result) samples() string {
	return fmt.Sprint(r.Rows, r.Channels, r.Values, r.channels, r.err)
}

func checkRoundTrip(t *testing.T, input string, o Options) {
	t.Helper()
	want, got := decodeFile(t, input, o), decodeFile(t, input, inspected(t, input, o))
	if got.samples() != want.samples() || got.Skipped > want.Skipped || got.warns("--layout does not") {
		t.Errorf("given: %s\ndetected: %s\n%s", got.summary(), want.summary(), want.Layouts[0])
	}
}

func TestEveryFormReadsTheSameWithItsLayout(t *testing.T) {
	for _, f := range forms {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			checkRoundTrip(t, f.text(40), f.options)
		})
	}
}

func TestEveryProfileReadsItsSamples(t *testing.T) {
	const rows = 300
	for _, p := range profiles.All() {
		if err := p.Validate(); err != nil || len(p.Samples) == 0 {
			t.Errorf("%s: %d samples, error %v", p.Name, len(p.Samples), err)
		}
		for _, s := range p.Samples {
			t.Run(p.Name, func(t *testing.T) {
				input := ""
				for i := range max(1, len(s.Blocks)) {
					fill := strings.NewReplacer("BLOCK", append(s.Blocks, "")[i]).Replace
					input += fill(s.Head) + render(fill(s.Row), rows, time.Duration(cmp.Or(s.Step, 1)*float64(time.Second)))
				}
				r := decodeFile(t, input, Options{})
				if r.names() != strings.Join(s.Channels, "|") || r.Skipped > 0 || r.doubts() || !strings.Contains(r.Layouts[0], p.Name) {
					t.Fatal(r.summary())
				}
				checkSignals(t, r, s.Channels[0], s.Channels[1], rows, s.Step)
				checkRoundTrip(t, input, Options{})
			})
		}
	}
}

// checkSignals wants the two signals under these names, a step apart and in step.
func checkSignals(t *testing.T, r *result, nameA, nameB string, n int, step float64) {
	t.Helper()
	a, rowsA := r.series(nameA)
	b, rowsB := r.series(nameB)
	if len(a) != n || len(b) != n {
		t.Fatalf("%d of %q and %d of %q: %s", len(a), nameA, len(b), nameB, r.summary())
	}
	for i := range n {
		want := rowsA[0].Time + float64(i)*step
		if a[i] != valueA(i) || b[i] != valueB(i) || step > 0 && !(math.Abs(rowsA[i].Time-want)+math.Abs(rowsB[i].Time-want) < 1e-5) {
			t.Fatalf("row %d has %v at %v and %v at %v: %s", i, a[i], rowsA[i].Time, b[i], rowsB[i].Time, r.summary())
		}
	}
}

func TestAnEditedLayoutIsObeyed(t *testing.T) {
	const timeRole = `role = "time"`
	for _, c := range []struct {
		name, head, row string
		edits           []string
		channels        string
		step            float64
	}{
		{"rename", "time,a,b\n", "«s»,«a»,«b»", []string{`name = "a"`, `name = "in"`}, "in|b", 1},
		{"rename a key", "", `{"time":«unix»,"a":«a»,"b":«b»}`, []string{`name = "a"`, `name = "in"`}, "in|b", 1},
		{"ignore", "time,a,x,b\n", "«s»,«a»,5,«b»", []string{"\"x\"\nrole = \"channel\"", "\"x\"\nrole = \"ignore\""}, "a|b", 1},
		{"a row number as a channel", "index,a,b\n", "«i»,«a»,«b»", []string{`role = "ignore"`, `role = "channel"`}, "index|a|b", 0},
		{"no clock", "a,b,time\n", "«a»,«b»,«s»", []string{timeRole, `role = "channel"`}, "a|b|time", 0},
		{"a clock in a unit", "a,b,x\n", "«a»,«b»,«ms»", []string{"\"x\"\nrole = \"channel\"", "\"x\"\nunit = \"ms\"\n" + timeRole}, "a|b", 1},
		{"a clock left to detection", "a,b,x\n", "«a»,«b»,«unixms»", []string{"\"x\"\nrole = \"channel\"", "\"x\"\n" + timeRole}, "a|b", 1},
		{"a clock in a format", "x,a,b\n", "«05s04m15h»,«a»,«b»", []string{`role = "ignore"`, "format = \"%Ss%Mm%Hh\"\n" + timeRole}, "a|b", 1},
		{"a key", "time,x,b\n", "«s»,0,«a»\n«s».000001,1,«b»", []string{"\"x\"\nrole = \"channel\"", "\"x\"\nrole = \"key\""}, "0|1", 1},
		{"a step", "a,b\n", "«a»,«b»", []string{"[[column]]", "[clock]\nstep = 0.25\n[[column]]"}, "a|b", 0.25},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := c.head + render(c.row, 400, time.Second)
			o := inspected(t, input, Options{}, c.edits...)
			d, r := New(o), &result{}
			r.err = d.Feed(&r.Batch, []byte(input[:len(input)*3/4]), math.NaN())
			d = restored(t, d, o)
			r.err = cmp.Or(r.err, d.Feed(&r.Batch, []byte(input[len(input)*3/4:]), math.NaN()))
			if r.finish(d); r.names() != c.channels || len(r.Warnings) > 0 || r.Skipped > 0 {
				t.Fatal(r.summary())
			}
			names := strings.Split(strings.TrimPrefix(c.channels, "index|"), "|")
			checkSignals(t, r, names[0], names[1], 400, c.step)
		})
	}
}

func TestALayoutFindsItsRowsInAnotherSource(t *testing.T) {
	rows := render("«a»,«b»", 50, 0)
	o := inspected(t, "Sample rate: 10 Hz\na,b\nV,V\n"+rows, Options{}, `name = "a"`, `name = "in"`)
	checkSignals(t, decodeFile(t, "Run 2\nby,me\nSample rate: 4 Hz\na,b\nV,V\n"+rows, o), "in", "b", 50, 0.25)

	joined := newDevice(o)
	joined.send("booting\n"+rows, 0.5)
	checkSignals(t, joined.finish(joined.d), "in", "b", 50, 0)

	for _, other := range []string{"b,a\n" + rows, "a;b\n" + strings.ReplaceAll(rows, ",", ";"), render(`{"a":«a»}`, 50, 0)} {
		if r := decodeFile(t, other, o); r.err == nil || !strings.Contains(r.err.Error(), "--layout does not fit") {
			t.Errorf("%.20q: %s", other, r.summary())
		}
		v := newDevice(o)
		if v.send(other, 0.5); !v.warns("--layout does not fit") || strings.Contains(v.names(), "in") {
			t.Errorf("live %.20q: %s", other, v.summary())
		}
	}
	if r := decodeFile(t, "a,b\nV,V\n"+strings.Repeat(rows, 6)+render("c:«a»", 50, 0), o); !r.warns("--layout does not fit from line 303") || r.count("c") != 50 {
		t.Errorf("after a change: %s", r.summary())
	}
}

func TestAFollowedFileSettlesItsDatesAtMidnight(t *testing.T) {
	from := time.Date(2025, 3, 4, 23, 50, 0, 0, time.UTC)
	var lines []string
	for i := range 1200 {
		lines = append(lines, fmt.Sprintf("%s,%v,%v\n", from.Add(time.Duration(i)*time.Second).Format("01/02/2006 15:04:05"), valueA(i), valueB(i)))
	}
	for _, arrival := range []float64{math.NaN(), 1.7e9} {
		sofar := "time,a,b\n" + strings.Join(lines[:500], "")
		d, r := New(Options{Survey: survey(t, sofar, Options{})}), &result{}
		r.err = cmp.Or(d.Feed(&r.Batch, []byte(sofar), math.NaN()), d.Feed(&r.Batch, []byte(strings.Join(lines[500:], "")), arrival))
		if checkSignals(t, r.finish(d), "a", "b", 1200, 1); !r.warns("turned out to be in mdy") {
			t.Error(r.summary())
		}
	}
}

func TestTwoLabelsMayBeOneChannel(t *testing.T) {
	input := strings.Replace(everySecond("a=«a» b=«b»"), "a=", "hot_a=", 9)
	l, err := layout.Parse("syntax = 'labelled'\n[[column]]\nname = 'a'\nrole = 'channel'\n[[column]]\nname = 'a'\nfrom = 'hot_a'\nrole = 'channel'\n")
	if err != nil {
		t.Fatal(err)
	}
	checkSignals(t, decodeFile(t, input, Options{Layout: l}), "a", "b", readingRows, 0)
}
