package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/view"
)

func TestEachFollowerIsMovedOntoItsBestLeader(t *testing.T) {
	leads := func(leader, follower int, lag int64, r float64, link finding.Link) finding.Finding {
		return finding.Finding{Leader: leader, Follower: follower, Lag: lag, Range: [2]int64{lag, lag}, R: r, Link: link, Verdict: finding.Confirmed}
	}
	fine, doubtful := leads(0, 1, 0, 0.9, ""), leads(0, 1, 9, 0.9, "")
	fine.HasFine, fine.Fine, doubtful.Verdict = true, finding.Estimate{Value: -0.4, Range: [2]float64{-0.5, -0.3}}, finding.Unconfirmed
	for name, c := range map[string]struct {
		pairs []finding.Finding
		want  []float64
		doubt string
	}{
		"a chain":        {[]finding.Finding{leads(0, 2, 31, 0.99, finding.Indirect), leads(1, 2, 20, 0.8, finding.Direct), leads(0, 1, 10, 0.8, finding.Direct)}, []float64{0, 10, 30}, ""},
		"two leaders":    {[]finding.Finding{leads(0, 2, 5, 0.5, finding.Direct), leads(1, 2, 20, -0.8, finding.Direct)}, []float64{0, 0, 20}, "c is left 15 ticks ahead of a"},
		"a loop":         {[]finding.Finding{leads(0, 1, 5, 0.9, ""), leads(1, 2, 6, 0.8, ""), leads(2, 0, 7, 0.7, "")}, []float64{0, 5, 11}, "a is left 18 ticks behind c"},
		"a twin":         {[]finding.Finding{leads(0, 2, 0, 0.99, ""), leads(1, 2, 8, 0.5, "")}, []float64{8, 0, 8}, ""},
		"part of a tick": {[]finding.Finding{fine}, []float64{0.4, 0, 0}, ""},
		"no evidence":    {[]finding.Finding{doubtful}, []float64{0, 0, 0}, "none is moved"},
	} {
		m := PlanMoves(view.Part{Names: []string{"a", "b", "c"}, Pairs: c.pairs})
		if doubts := strings.Join(m.Doubts, "\n"); !slices.Equal(m.Earlier, c.want) || !strings.Contains(doubts, c.doubt) || c.doubt == "" && doubts != "" {
			t.Errorf("%s: got %+v", name, m)
		}
	}
}

func TestAMovedColumnIsInterpolatedAndCrossesIntoAGap(t *testing.T) {
	var out strings.Builder
	e, err := NewMovedExport(&out)
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	var b sample.Batch
	for _, time := range []float64{0, 1, 2, 1000, 1001, 1002} {
		b.Add(0, time)
		b.Add(1, 2*time)
		b.EndRow(sample.Row{Time: time})
	}
	if err := e.Add(&b, []sample.Channel{{Name: "a"}, {Name: "b"}}, sample.Timebase{Clock: sample.Elapsed, Step: 1}); err != nil {
		t.Fatal(err)
	} else if err := e.Write([]float64{0, 1.5}); err != nil {
		t.Fatal(err)
	}
	if want := "time,a,b\n-1,,1\n0,0,3\n1,1,\n2,2,\n999,,2001\n1000,1000,2003\n1001,1001,\n1002,1002,\n"; out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
