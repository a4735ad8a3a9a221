//go:build linux

package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lagtop/lagtop/internal/synth"
)

func tableOf(stamp stamps, header string, columns ...[]float64) []byte {
	if stamp(0) != "" {
		header = "time," + header
	}
	table := []byte(header + "\n")
	for i := range columns[0] {
		table = append(table, stamp(i)...)
		for _, column := range columns {
			table = fmt.Appendf(table, "%.4f,", column[i])
		}
		table[len(table)-1] = '\n'
	}
	return table
}

// jumpingLag is 10 rows for 1,500 rows, and then 30 for as many.
func jumpingLag(stamp stamps) []byte {
	rng := synth.NewRand(7)
	signal := synth.Coloured(rng, 3030)
	return tableOf(stamp, "inlet,outlet", signal[30:], synth.Noisy(rng, append(signal[20:1520:1520], signal[1500:3000]...), 0.1))
}

type stretchJSON struct {
	Ticks       int64
	Span, Pairs json.RawMessage
	Changes     []struct{ Terms []string }
	Stretches   []stretchJSON
}

func (b *testBench) stretches(args ...string) (s stretchJSON) {
	var compact bytes.Buffer
	must(b.t, json.Compact(&compact, b.run(append([]string{"report", "rig.csv", "--format", "json"}, args...)...)))
	must(b.t, json.Unmarshal(compact.Bytes(), &s))
	return s
}

func TestEachStretchIsWhatFromAndUntilGive(t *testing.T) {
	t.Parallel()
	const beforeMidnight = 1741996680
	gapped := func(row int) string { return uptimes(0, 0)(row + 5000*(row/1500)) }
	for name, c := range map[string]struct {
		stamp stamps
		flags string
		spans []string
	}{
		"rows":                {noStamps, "--split 1500 --split 700 --split 700", []string{"-700", "700-1500", "1500-"}},
		"part of a tick":      {uptimes(7, 0), "--every 100.03s", []string{"-100.03s", "100.03s-200.06s", "200.06s-"}},
		"within a span":       {uptimes(7, 0), "--from 20s --until 280s --every 130s", []string{"20s-150s", "150s-280s"}},
		"over midnight":       {dates(time.RFC3339Nano, beforeMidnight), "--split 00:00:30 --split 23:59", []string{"-23:59", "23:59-00:00:30", "150s-"}},
		"a gap of stretches":  {gapped, "--every 200s", []string{"-200s", "600s-800s"}},
		"both kinds together": {noStamps, "--every 2000 --split 1500 --max-lag 50", []string{"-1500", "1500-2000", "2000-"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "lagtop", "")
			b.write("rig.csv", jumpingLag(c.stamp))
			got := b.stretches(strings.Fields(c.flags)...).Stretches
			if len(got) != len(c.spans) {
				t.Fatalf("got %d stretches, want %d", len(got), len(c.spans))
			}
			for i, span := range c.spans {
				from, until, _ := strings.Cut(span, "-")
				_, rest, _ := strings.Cut(c.flags, "--max-lag ")
				want := b.stretches("--from="+from, "--until="+until, "--max-lag="+rest)
				if got[i].Ticks != want.Ticks || !bytes.Equal(got[i].Span, want.Span) || !bytes.Equal(got[i].Pairs, want.Pairs) {
					t.Errorf("%s: got %s %s, want %s %s", span, got[i].Span, got[i].Pairs, want.Span, want.Pairs)
				}
			}
		})
	}
}

func TestAChangeIsMarkedInEveryForm(t *testing.T) {
	t.Parallel()
	b := newBench(t, "lagtop", "")
	b.write("rig.csv", jumpingLag(uptimes(0, 0)))
	b.write("set.toml", []byte(`split = ["75s", "150s", "225s"]`))
	for i, s := range b.stretches("--config", "set.toml").Stretches {
		if want := map[bool]string{true: "[{[lag]}]", false: "[]"}[i == 2]; fmt.Sprint(s.Changes) != want {
			t.Errorf("stretch %d has the changes %v", i, s.Changes)
		}
	}
	piped := b.command("report", "--every", "75s")
	piped.Stdin = bytes.NewReader(jumpingLag(uptimes(0, 0)))
	if table, err := piped.Output(); err != nil || !strings.Contains(strings.Join(strings.Fields(string(table)), " "), "inlet → outlet 1 s 1 s 3 s * 3 s") {
		t.Errorf("got %v and\n%s", err, table)
	}
	rows, err := csv.NewReader(bytes.NewReader(b.run("report", "rig.csv", "--split", "150s", "--format", "csv"))).ReadAll()
	if must(t, err); len(rows) != 3 || rows[2][2] != "30" || !strings.HasSuffix(strings.Join(rows[2], ","), ",2,1500,1500,150,lag") {
		t.Errorf("got %q", rows)
	}
	b.refuses(1, "more than 400 stretches", "report", "rig.csv", "--every", "2")
	b.refuses(1, "--split 1h: no samples lie on one side", "report", "rig.csv", "--split", "1h")
	b.refuses(1, "--split: the input's clock has no such time", "report", "rig.csv", "--split", "2025-03-14")
	b.refuses(2, "want a count of ticks", "report", "rig.csv", "--every", "0")
	b.refuses(2, "cannot go with --curve", "report", "rig.csv", "--every", "5s", "--format", "dot")
}

func TestRemovingLagsLinesUpAChainAndKeepsEveryValue(t *testing.T) {
	t.Parallel()
	rng := synth.NewRand(8)
	const rows = 4000
	a := synth.Coloured(rng, rows+100)
	middle := synth.Noisy(rng, a, 0.3)
	b := newBench(t, "lagtop", "")
	process := b.command("export", "--remove-lags")
	var told strings.Builder
	process.Stderr, process.Stdin = &told, bytes.NewReader(tableOf(noStamps, "c,a,b,idle", synth.Noisy(rng, middle, 0.3)[60:][:rows], a[100:], middle[75:], synth.White(rng, rows)))
	out, err := process.Output()
	must(t, err)
	if want := "lagtop: c is moved back by 40 ticks, onto b\nlagtop: b is moved back by 25 ticks, onto a\n"; told.String() != want {
		t.Errorf("got %s", &told)
	}
	table, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
	if must(t, err); len(table) != 1+40+rows || table[1][0] != "-40" {
		t.Fatalf("got %d rows, from %q", len(table), table[1])
	}
	var columns [4][]float64
	for c := range columns {
		known := 0
		for _, row := range table[1:] {
			v, err := strconv.ParseFloat(row[1+c], 64)
			if columns[c] = append(columns[c], v); err == nil {
				known++
			}
		}
		if known != rows {
			t.Errorf("%s has %d values", table[0][1+c], known)
		}
	}
	if r := stat.Correlation(columns[0][40:rows], columns[1][40:rows], nil); math.Abs(r) < 0.98 {
		t.Errorf("the ends of the chain have r = %g", r)
	}
	b.refuses(2, "cannot go with --raw", "export", "key", "--raw", "--remove-lags")
}
