package report

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

func tableOf(t interface{ Fatal(...any) }, s *view.Snapshot) string {
	var out strings.Builder
	if err := Table(&out, s); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTableLinesUpWideNamesAndKeepsRemarksUnderTheirRows(t *testing.T) {
	s := viewtest.Rig()
	s.Channels[0].Name, s.Channels[1].Name, s.Settings.FilterSet, s.Events = "温度", " a-b\tc ", true, nil
	const want = `6 channels, 6000 ticks of 100 ms (10 min)

    r  CONFIRMED
+0.97  温度 leads outlet by 4.2 s (fits as well: 3.9 to 4.6 s)
         starts to respond after 1.2 s
+0.90   a-b\tc  moves with flow
-0.80   a-b\tc  leads pressure by 2.5 s
         one falls as the other rises
-0.55  flow leads pressure by 2.5 s

    r  UNCONFIRMED
+0.52  room may lead outlet by 130 s (fits as well: 20 s behind to 190 s ahead)
         may be a shared trend; p = 0.21

CHANNEL   SAMPLES  MEAN   MIN   MAX    ±δ  DKF SENDS  DEADBAND
温度         6000    21  19.4  22.6  0.25       1.5%      3.0%
 a-b\tc      6000    21  19.4  22.6  0.25       7.7%     15.3%
outlet       6000    21  19.4  22.6  0.25      13.8%     27.7%
room         6000    21  19.4  22.6  0.25      20.0%     40.0%
flow         6000    21  19.4  22.6  0.25      26.2%     52.3%
pressure     6000    21  19.4  22.6  0.25      32.3%     64.7%

SOURCE  FORMAT    CLOCK   RECEIVED  USED  SKIPPED  DROPPED  GAPS
rig     labelled  device      6001  6000        1        0     0
`
	if got := tableOf(t, s); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTableGivesResponsesWithIntervals(t *testing.T) {
	s := viewtest.Plant()
	s.Channels = append(s.Channels, view.Channel{Name: "spare", Samples: 9, Min: 5, Max: 5}, view.Channel{Name: "unwired", Min: math.NaN(), Max: math.NaN()})
	const want = `8 channels, 6000 ticks of 100 ms (10 min)

    r  CONFIRMED
+0.84  heater (%) drives outlet (°C):
       starts after 1.2 s, 63% after another 3.5 s, 0.62 °C per %
         dead time      1.20 s  (95%: 1.11 to 1.32 s)
         time constant  3.5 s   (95%: 3.3 to 3.7 s)
         gain           0.62    (95%: 0.60 to 0.64)
         explains 98% of the variance; best match at 4.2 s
+0.80  pump leads flow by 240 ms (95%: 231 to 252 ms)
         another peak at 31 s (r = 0.45)

    r  UNCONFIRMED
-0.90  valve may drive level: starts after 2 s, 63% after another 5 s, gain -3.2
         rests on one event
         dead time      2.0 s  (95%: 1.4 to 2.7 s)
         time constant  5.0 s  (95%: 4.1 to 6.2 s)
         gain           -3.2   (95%: -3.8 to -2.6)
         explains 93% of the variance; best match at 6 s; p = 0.04

CHANNEL      SAMPLES  MEAN   MIN   MAX
heater (%)      6000    21  19.4  22.6
outlet (°C)     6000    21  19.4  22.6
pump            6000    21  19.4  22.6
flow            6000    21  19.4  22.6
valve           6000    21  19.4  22.6
level           6000    21  19.4  22.6
Constant: spare = 5
No values: unwired

SOURCE  FORMAT    CLOCK   RECEIVED  USED  SKIPPED  DROPPED  GAPS
rig     labelled  device      6001  6000        1        0     0
`
	if got := tableOf(t, s); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestDKFColumnsComeWhenTheFilterMatters(t *testing.T) {
	for name, ask := range map[string]func(*view.Snapshot){
		"a flag": func(s *view.Snapshot) { s.Settings.FilterSet = true },
		"--all":  func(s *view.Snapshot) { s.Settings.All = true },
		"a link": func(s *view.Snapshot) { s.Channels[0].DKF.Received = true },
	} {
		s := viewtest.Rig()
		before := tableOf(t, s)
		if ask(s); strings.Contains(before, "DKF") || !strings.Contains(tableOf(t, s), "DKF SENDS") {
			t.Errorf("%s does not decide the columns", name)
		}
	}
}

func TestGridKeepsEveryCellWholeOnItsRow(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "inlet", " ", "-", "温度", "e\u0301", "\u0301", "\u200b", "\u00a0", "\u3000", "👩‍🔬", "❤️", "\x1b[2J", "\t\n", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		g := grid{header: []string{"NAME", "N"}, numeric: 1, text: 2}
		for range rapid.IntRange(0, 4).Draw(t, "rows") {
			g.add(nil, strings.Join(rapid.SliceOf(pieces).Draw(t, "name"), ""), "1")
		}
		lines := g.lines()
		for i, row := range g.rows {
			if line := lines[i+1]; !strings.HasPrefix(line, row[0]) || !strings.HasSuffix(line, "  1") || ansi.StringWidth(line) != ansi.StringWidth(lines[0]) {
				t.Fatalf("%+q is laid out as %+q", row[0], lines)
			}
		}
	})
}

func BenchmarkTable(b *testing.B) {
	for _, channels := range []int{16, 100, 512} {
		s := viewtest.Crowd(channels)
		for _, s.Settings.All = range []bool{false, true} {
			b.Run(fmt.Sprintf("%d_pairs/all=%t", len(s.Pairs), s.Settings.All), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := Table(io.Discard, s); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
