package finding

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lagtop/lagtop/internal/synth"
)

// cramped screens all but a few channels.
func cramped() Config { return Config{Memory: 48 << 20} }

func never() bool { return false }

// multitude has a pair with r = 0.5 for each lag, and then unrelated channels of every kind.
func multitude(seed uint64, channels, ticks int, lags ...int) (columns [][]float64) {
	rng, kinds := synth.NewRand(seed), synth.Signals()
	for i, lag := range lags {
		signal, noise := synth.White(rng, ticks+lag), 1.73
		if i%2 == 1 {
			signal, noise = synth.Coloured(rng, ticks+lag), 3.97
		}
		x, y := synth.Delayed(rng, signal, lag, noise)
		columns = append(columns, x, y)
	}
	for len(columns) < channels {
		columns = append(columns, kinds[len(columns)%len(kinds)].Make(rng, ticks))
	}
	return columns
}

func confirmedOf(findings []Finding) []Finding {
	confirmed := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Verdict != Confirmed })
	slices.SortFunc(confirmed, func(a, b Finding) int { return a.Leader - b.Leader })
	return confirmed
}

func TestScreeningConfirmsWhatWasPlantedAndNoMore(t *testing.T) {
	lags := []int{1, 2, 33, 40, 127, 150, 333, 600, 713}
	e, round := newEngine(t, cramped(), multitude(1, 100, 9000, lags...)...), NewSweep()
	findings, _ := round.Step(e, Query{}, never)
	confirmed := confirmedOf(findings)
	if s := round.Screening; s == nil || s.Pairs != 4950 || s.Candidates > 100 || len(confirmed) != len(lags) {
		t.Fatalf("%+v confirmed %+v", s, confirmed)
	}
	for i, f := range confirmed {
		wantLag(t, f, 2*i, int64(lags[i]))
		// The bar is that of all pairs, not of the candidates.
		if want := math.Exp(-f.Evidence) * familyRisk / 4950; math.Abs(f.PValue/want-1) > 1e-9 {
			t.Errorf("p is %v, want %v", f.PValue, want)
		}
		if f.Link, f.Via = "", nil; fmt.Sprint(e.Detail(f.Leader, f.Follower, Query{}).Finding) != fmt.Sprint(f) && f.Response == nil {
			t.Errorf("the detail differs from %+v", f)
		}
	}
	if d := e.Detail(0, 2, Query{}); len(d.Values) < 100 || d.Finding.Verdict != None {
		t.Errorf("a pair that is no candidate has %d points, and %+v", len(d.Values), d.Finding)
	}
}

func TestScreeningBeginsOnlyPastTheChannelsThatFit(t *testing.T) {
	for extra := range 2 {
		round := NewSweep()
		round.Step(newEngine(t, cramped(), multitude(2, cramped().Unscreened()+extra, 100)...), Query{}, never)
		if (round.Screening != nil) != (extra > 0) {
			t.Errorf("%d channels too many: %+v", extra, round.Screening)
		}
	}
	if c := (Config{}); c.Unscreened() < 512 || c.Capacity() < 5000 {
		t.Errorf("by default %d channels fit, or %d with screening", c.Unscreened(), c.Capacity())
	}
}

func TestChannelsThatComeLateStartScreening(t *testing.T) {
	const ticks, late = 6000, 2900
	few := cramped().Unscreened()
	columns := multitude(3, few, ticks, 17)
	for _, column := range multitude(4, 30, ticks, 9) {
		blank(column[:late])
		columns = append(columns, column)
	}
	whole, cut, round := newEngine(t, cramped(), columns...), newEngine(t, cramped()), &Sweep{Hurried: true}
	for at := 0; at < ticks; at += 100 {
		piece := slice(columns, at, at+100)
		if at < late {
			piece = piece[:few]
		}
		cut.Append(piece)
		if findings, done := round.Step(cut, Query{}, func() bool { return at%1000 != 0 }); done && at > 2000 && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Follower == 1 && f.Stands() }) {
			t.Errorf("the first pair was lost at tick %d", at)
		}
		if at%2000 == 1500 {
			data, err := cut.MarshalBinary()
			if cut = newEngine(t, cramped()); err != nil || cut.UnmarshalBinary(data) != nil {
				t.Fatal("the engine was not restored")
			}
		}
	}
	want := whole.Findings(Query{})
	if got := cut.Findings(Query{}); !slices.EqualFunc(got, want, func(a, b Finding) bool {
		a.Response, b.Response = nil, nil
		return fmt.Sprint(a) == fmt.Sprint(b)
	}) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if confirmed := confirmedOf(want); len(confirmed) != 2 {
		t.Errorf("confirmed %+v", confirmed)
	} else {
		wantLag(t, confirmed[0], 0, 17)
		wantLag(t, confirmed[1], few, 9)
	}
}

func TestScreenedPairsGetLinksAndResponses(t *testing.T) {
	const ticks = 6000
	rng := synth.NewRand(5)
	a := synth.White(rng, ticks+30)
	b := synth.Noisy(rng, a, 0.7)
	relay := synth.Switch(rng, ticks+20, 150)
	columns := [][]float64{a[30:], b[20:][:ticks], synth.Noisy(rng, b[:ticks], 0.7), relay[20:], synth.Noisy(rng, synth.Sluggish(relay, 30)[:ticks], 0.005)}
	found := map[[2]int]Finding{}
	for _, f := range newEngine(t, cramped(), append(columns, multitude(6, 40, ticks)...)...).Findings(Query{}) {
		found[[2]int{f.Leader, f.Follower}] = f
	}
	if found[[2]int{0, 1}].Link != Direct || found[[2]int{1, 2}].Link != Direct || found[[2]int{0, 2}].Link != Indirect {
		t.Errorf("the chain is %+v", found)
	}
	if r := found[[2]int{3, 4}].Response; r == nil || math.Abs(r.DeadTime.Value-19.5) > 2 || math.Abs(r.TimeConstant.Value-30) > 2 {
		t.Errorf("the response is %+v", r)
	}
}
