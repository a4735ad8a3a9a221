package monitor

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/settings"
	"github.com/lagtop/lagtop/internal/view"
)

func do(t *testing.T, m view.Monitor, c view.Command) {
	t.Helper()
	if err := m.Do(c); err != nil {
		t.Fatal(err)
	}
}

func reaches(position float64) func(*view.Snapshot) bool {
	return func(s *view.Snapshot) bool { return len(s.Past.Names) > 0 && s.Past.Last > position }
}

func TestAStretchIsTheSpanOfAReportAndThePlotStaysWhole(t *testing.T) {
	lines := rigCSV(3000)
	path := writeFile(t, lines)
	for kind, in := range map[string]ingest.Input{"file": {Address: path}, "pipe": piped(lines).ended()} {
		t.Run(kind, func(t *testing.T) {
			config := configFor(in, "only=block,outlet", "until=20s")
			config.Live = true
			m, err := Open(config)
			if err != nil {
				t.Fatal(err)
			}
			start(t, m)
			await(t, m, "the rows past --until", reaches(299.85))
			request := view.PlotRequest{Width: 1, Columns: 300, Lines: []view.PlotLine{{Channel: 1}}}
			whole, _ := m.Plot(request)

			do(t, m, view.Command{Action: view.Stretch, Value: 50.02, End: 219.98})
			if now, _ := m.Plot(request); !slices.Equal(now[0].Columns, whole[0].Columns) {
				t.Error("the plot changed with the stretch")
			}
			agrees(t, m, runToEnd(t, configFor(ingest.Input{Address: path}, "only=block,outlet", "from=50s", "until=220s")))
			do(t, m, view.Command{Action: view.Stretch, Value: math.Inf(-1), End: math.Inf(1)})
			agrees(t, m, runToEnd(t, configFor(ingest.Input{Address: path}, "only=block,outlet")))
			if now, _ := m.Plot(request); !slices.Equal(now[0].Columns, whole[0].Columns) || m.Snapshot().Past.Stretched {
				t.Error("the plot changed with the rows being read again")
			}
			if m.Do(view.Command{Action: view.Stretch, Value: 400, End: 500}) == nil {
				t.Error("a stretch past the end was taken")
			}

			set(t, m, "only=outlet")
			await(t, m, "one channel to plot", func(s *view.Snapshot) bool { return len(s.Past.Names) == 1 && reaches(299.85)(s) })
			if request.Lines[0].Channel = 0; !t.Failed() {
				if now, _ := m.Plot(request); !slices.Equal(now[0].Columns, whole[0].Columns) {
					t.Error("the channel's plot changed with its number")
				}
			}
		})
	}
}

func TestThePlotFollowsAFileThatWasWrittenAgain(t *testing.T) {
	table := func(rows int, value string) []byte {
		text := "time,a\n"
		for i := range rows {
			text += fmt.Sprint(i, ",", value, "\n")
		}
		return []byte(text)
	}
	path := writeFile(t, []string{string(table(500, "1.5"))})
	config := configFor(ingest.Input{Address: path})
	config.Live = true
	m, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	start(t, m)
	await(t, m, "the rows", reaches(498))
	for rows, value := range map[int]float64{300: 2.5, 700: 3.5} {
		if err := os.WriteFile(path, table(rows, fmt.Sprint(value)), 0o600); err != nil {
			t.Fatal(err)
		}
		set(t, m, fmt.Sprint("window=", rows))
		await(t, m, "the new rows alone", func(s *view.Snapshot) bool {
			lines, _ := m.Plot(view.PlotRequest{Start: -1, Width: 1000, Columns: 1, Lines: []view.PlotLine{{}}})
			return s.Past.Last == float64(rows-1) && lines[0].Columns[0].Min == value && lines[0].Columns[0].Max == value
		})
	}
}

// Rows with no stamps are counted afresh by a run that starts at the ring's oldest.
func TestARunThatLacksTheFirstRowsJoinsThePlotExactly(t *testing.T) {
	var p past
	const began = 1.7e9
	run := func(from, to int) {
		p.begin(settings.Analysis{})
		for start := from; start < to; start += 33 {
			var b sample.Batch
			for i := start; i < min(start+33, to); i++ {
				b.Add(0, float64(i))
				b.EndRow(sample.Row{Time: float64(i - from), Arrival: began + float64(i/10)})
			}
			p.add(&b, []sample.Channel{{Name: "a"}}, sample.Timebase{Step: 1, Seconds: 0.1}, &ingest.Status{Partial: from > 0})
		}
	}
	run(0, 1005)
	run(400, 700) // It is replaced before it has caught up.
	run(500, 2000)
	for x, c := range p.plot(view.PlotRequest{Start: -0.5, Width: 1, Columns: 2000}, view.PlotLine{}).Columns {
		if c.Min != float64(x) || c.Max != c.Min {
			t.Fatalf("position %d holds %+v", x, c)
		}
	}
	if s := p.part(); s.Since != 500 || s.Last != 1999 {
		t.Errorf("got %+v", s)
	}
	if span, err := p.stretch(1200, 5000, true); err != nil || !strings.HasPrefix(span.Last("from"), "2023-11-14T22:15:") || span.Last("until") != "" {
		t.Errorf("got %q, %v; want the date of arrival, and no end", span, err)
	}
	if _, err := p.stretch(100, 300, true); err == nil {
		t.Error("rows that are gone were to be analysed")
	}
}

func TestMarksAreRecordedAndToldOnce(t *testing.T) {
	config := configFor(piped(rigCSV(1000)).ended())
	config.Ingest.Record = filepath.Join(t.TempDir(), "rig.rec")
	m, stop := startLive(t, config)
	await(t, m, "the rows", reaches(99))
	want := []view.Note{{Position: 12.5, Text: "valve\nopen"}, {Position: 80}}
	for _, n := range slices.Backward(want) {
		do(t, m, view.Command{Action: view.Mark, Value: n.Position, Text: n.Text})
	}
	if m.Do(view.Command{Action: view.Mark, Value: math.NaN()}) == nil {
		t.Error("a mark at no time was taken")
	}
	stop()
	m, _ = startLive(t, configFor(ingest.Input{Address: config.Ingest.Record}))
	await(t, m, "the marks", func(s *view.Snapshot) bool { return slices.Equal(s.Past.Marks, want) })
	set(t, m, "only=block")
	s := await(t, m, "a second run", func(s *view.Snapshot) bool { return len(s.Channels) == 1 && hasSamples(1000)(s) })
	if told := slices.DeleteFunc(slices.Clone(s.Events), func(e view.Event) bool { return e.Kind != view.Marked }); len(told) != 2 || told[1].Tick != 800 || told[1].At != 80 || !slices.Equal(s.Past.Marks, want) {
		t.Errorf("events %v and marks %v", told, s.Past.Marks)
	}
	told := runToEnd(t, configFor(ingest.Input{Address: config.Ingest.Record}, "from=30s")).Events
	if len(told) != 1 || told[0].Kind != view.Marked || told[0].Tick != 500 || !told[0].Time.IsZero() {
		t.Errorf("a report on a stretch has %v", told)
	}
}
