package monitor

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lagtop/lagtop/internal/input/ingest"
	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/view"
)

// cramped leaves room for all pairs of only a few channels.
const cramped = "memory=48MiB"

// wideLines has c1 follow c0 by 7 ticks. All but three channels begin at a row, and of
// those the last follows the one before by 12 ticks.
func wideLines(channels, rows, begin int) (lines []string) {
	rng, columns := synth.NewRand(1), make([][]float64, channels)
	for c := range columns {
		columns[c] = synth.Walk(rng, rows)
	}
	columns[0], columns[1] = synth.Delayed(rng, synth.Coloured(rng, rows+7), 7, 1)
	columns[channels-2], columns[channels-1] = synth.Delayed(rng, synth.White(rng, rows+12), 12, 1)
	for row := range rows {
		var cells []string
		for c, column := range columns {
			if c < 3 || row >= begin {
				cells = append(cells, fmt.Sprintf("c%d:%.3f", c, column[row]))
			}
		}
		lines = append(lines, strings.Join(cells, ",")+"\n")
	}
	return lines
}

func TestChannelsThatComeLateAreScreenedAndResumed(t *testing.T) {
	const rows = 3500
	lines := wideLines(40, rows, 1500)
	whole := runToEnd(t, configFor(ingest.Input{Address: writeFile(t, lines)}, cramped))
	if len(whole.Channels) != 40 || whole.Screening == nil || !states("c0 leads c1 by 7 ticks")(whole) || !states("c38 leads c39 by 12 ticks")(whole) ||
		!strings.Contains(strings.Join(whole.Warnings, ""), "screening is on") {
		t.Fatal(results(whole))
	}
	path := writeFile(t, nil)
	config := configFor(ingest.Input{Address: path}, cramped)
	config.State = filepath.Join(t.TempDir(), "wide.state")
	for _, cut := range []int{1400, 2100, rows} {
		data := strings.Join(lines[:cut], "")
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		m, stop := startLive(t, config)
		await(t, m, "the file's end", func(s *view.Snapshot) bool { return s.Sources[0].Bytes == int64(len(data)) })
		if cut == rows {
			await(t, m, "the same findings", func(s *view.Snapshot) bool {
				return s.Ticks > rows-10 && s.Screening != nil && states("c38 leads c39 by 12 ticks")(s) && raised(view.PairFound)(s) &&
					slices.EqualFunc(s.Pairs, whole.Pairs, func(a, b finding.Finding) bool { return a.Lag == b.Lag && math.Abs(a.R-b.R) < 0.01 })
			})
		}
		stop()
	}
}

func TestAnExpectedPairIsJudgedThoughScreeningPassesItOver(t *testing.T) {
	listed := func(values ...string) bool {
		s := runToEnd(t, configFor(ingest.Input{Address: writeFile(t, wideLines(40, 600, 0))}, append(values, cramped, "all=true")...))
		return slices.ContainsFunc(s.Pairs, func(f finding.Finding) bool { return f.Leader+f.Follower == 11 && f.Leader*f.Follower == 30 })
	}
	if listed() || !listed("expect=c6>c5=1..9") {
		t.Error("the pair is not judged just when it is expected")
	}
}

func TestChannelsPastTheBudgetAreRefused(t *testing.T) {
	config := configFor(ingest.Input{Address: writeFile(t, wideLines(800, 20, 0))}, cramped)
	fit := config.Ingest.Analysis.Lags.Capacity()
	m, err := Open(config)
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Run(t.Context()); err == nil || !strings.Contains(err.Error(), fmt.Sprint("only ", fit, " channels fit")) {
		t.Errorf("a report gave %v", err)
	}
	m.Close()
	live, _ := startLive(t, config)
	await(t, live, "a warning", func(s *view.Snapshot) bool {
		return len(s.Channels) == fit && strings.Contains(strings.Join(s.Warnings, ""), "--only")
	})
}

func TestARoundGivesWayToMilestonesOnlyForAWhile(t *testing.T) {
	e, err := finding.NewEngine(finding.Config{Memory: 48 << 20})
	if err != nil {
		t.Fatal(err)
	}
	rng, columns := synth.NewRand(2), make([][]float64, 40)
	for c := range columns {
		columns[c] = synth.White(rng, 1030)
	}
	e.Append(columns)
	var p screening
	if now := time.Now(); p.task(e, now, true, true) == nil || p.task(e, now.Add(stalest), true, true) != nil {
		t.Error("the round does not wait, or waits for good")
	}
	round := finding.Sweep{Hurried: true}
	if _, done := round.Step(e, finding.Query{}, func() bool { return false }); !done || e.Idle() {
		t.Error("a hurried round waited for the milestone's looks")
	}
}
