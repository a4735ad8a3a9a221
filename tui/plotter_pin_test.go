package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

func stretchWithLag(first, lag int64) *view.Snapshot {
	snap := stretchedRig()
	snap.Timebase.Origin, snap.Ticks = snap.Timebase.TimeOf(first-1000), 1000
	snap.Settings.Values = []string{fmt.Sprint("from=", first), fmt.Sprint("until=", first+1000)}
	snap.Pairs = []finding.Finding{{Follower: 1, Lag: lag, Range: [2]int64{lag, lag}, R: 0.9, Verdict: finding.Confirmed}}
	return snap
}

func TestAPinnedStretchIsComparedWithTheNext(t *testing.T) {
	s := start(t, stretchWithLag(1000, 10), 80, 24, Options{})
	s.press("2 P")
	s.shows("pinned 02:40 to 19:20", "N or a for the next", "10 min")
	s.publish(stretchWithLag(1000, 12)) // Its own findings may still be settling.
	if s.press("N"); s.lastCommand() != (view.Command{Action: view.Stretch, Value: 2000 * 60, End: 3000 * 60}) {
		t.Errorf("N sent %+v", s.lastCommand())
	}
	reading := stretchWithLag(2000, 77)
	reading.Progress = 0.5
	s.publish(reading)
	s.shows("being read")
	s.publish(stretchWithLag(2000, 30))
	s.shows("now 19:20 to 12:00")
	if !slices.ContainsFunc(strings.Split(s.text(), "\n"), func(line string) bool {
		return strings.Contains(strings.Join(strings.Fields(line), " "), "12 min 30 min changed")
	}) {
		t.Errorf("want both lags on a line of:\n%s", s.text())
	}
	if s.press("P P"); strings.Contains(s.text(), "pinned") {
		t.Errorf("it is still pinned:\n%s", s.text())
	}
}
