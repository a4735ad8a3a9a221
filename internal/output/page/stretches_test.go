package page

import (
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
	"github.com/lagtop/lagtop/internal/view/viewtest"
)

func TestStretchesAreShownHoweverMany(t *testing.T) {
	snap := viewtest.Rig()
	for i := range int64(400) {
		part := view.Part{Timebase: snap.Timebase, Ticks: 15, Names: []string{"<script>", "b"}}
		part.Timebase.Origin = snap.Timebase.TimeOf(15 * i)
		lag := 10 + 20*(i/399)
		part.Pairs = []finding.Finding{{Follower: 1, Lag: lag, Range: [2]int64{lag, lag}, R: 0.9, Verdict: finding.Confirmed}}
		snap.Stretches = append(snap.Stretches, part)
	}
	if words, _ := read(t, snap); !strings.Contains(words, "<script> → b") || strings.Count(words, "3 s *") != 1 {
		t.Errorf("got %.2000s", words[strings.LastIndex(words, "}"):])
	}
}
