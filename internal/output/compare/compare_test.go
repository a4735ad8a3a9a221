package compare

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
	"github.com/lagtop/lagtop/internal/synth"
	"github.com/lagtop/lagtop/internal/view"
)

var trials = flag.Int("trials", 12, "stretches of each kind; with -v, the test prints its figures")

func about(value, doubt float64) finding.Estimate {
	return finding.Estimate{Value: value, Range: [2]float64{value - doubt, value + doubt}}
}

func lagOf(lag, doubt int64, change func(*finding.Finding)) []finding.Finding {
	f := finding.Finding{Follower: 1, Lag: lag, Range: [2]int64{lag - doubt, lag + doubt}, R: 0.9, Verdict: finding.Confirmed}
	if change != nil {
		change(&f)
	}
	return []finding.Finding{f}
}

func partsOf(stretches ...[]finding.Finding) (parts []view.Part) {
	for _, pairs := range stretches {
		parts = append(parts, view.Part{Timebase: sample.Timebase{Step: 1, Seconds: 1}, Names: []string{"a", "b"}, Pairs: pairs})
	}
	return parts
}

func TestWhatIsMarked(t *testing.T) {
	plant := func(gain float64) func(*finding.Finding) {
		return func(f *finding.Finding) {
			f.Response = &finding.Response{Gain: about(gain, 0.1), DeadTime: about(8, 1), TimeConstant: about(60, 3)}
		}
	}
	for want, stretches := range map[string][][]finding.Finding{
		"lag: 10 s|11 s|30 s *|30 s": {lagOf(10, 1, nil), lagOf(11, 1, nil), lagOf(30, 1, nil), lagOf(30, 1, nil)},
		"lag: 10 s|12 s|14 s *|16 s": {lagOf(10, 1, nil), lagOf(12, 1, nil), lagOf(14, 1, nil), lagOf(16, 1, nil)},
		"lag: 10 s|-|50 s?|10 s":     {lagOf(10, 0, nil), nil, lagOf(50, 0, func(f *finding.Finding) { f.Verdict = finding.Unconfirmed }), lagOf(10, 0, nil)},
		"lag: 20 s|10 s|20 s|30 s *": {lagOf(20, 15, nil), lagOf(10, 0, nil), lagOf(20, 15, nil), lagOf(30, 0, nil)},
		"lag: 10 s|-10 s *":          {lagOf(10, 0, nil), lagOf(10, 0, func(f *finding.Finding) { f.Leader, f.Follower = 1, 0 })},
		"lag: 10 s|10 s inverse *":   {lagOf(10, 0, nil), lagOf(10, 0, func(f *finding.Finding) { f.R = -0.9 })},
		"best match: 20 s|45 s|45 s; dead time: 8 s|8 s|8 s; time constant: 60 s|60 s|60 s; gain: 2.00|2.00|3.00 *": {
			lagOf(20, 0, plant(2)), lagOf(45, 0, plant(2)), lagOf(45, 0, plant(3))},
	} {
		var lines []string
		for _, line := range Rows(partsOf(stretches...), false)[0].Lines() {
			var values []string
			for _, v := range line.Values {
				values = append(values, v.Marked())
			}
			lines = append(lines, fmt.Sprint(line.Name, ": ", strings.Join(values, "|")))
		}
		if got := strings.Join(lines, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestASteadyLinkIsSeldomMarked(t *testing.T) {
	rng := synth.NewRand(1)
	for name, pair := range map[string]func() (leader, follower []float64){
		"a delay": func() (_, _ []float64) { return synth.Delayed(rng, synth.Coloured(rng, 2020), 20, 1) },
		"a plant": func() (_, _ []float64) {
			input := synth.Switch(rng, 3008, 120)
			return input[8:], synth.Noisy(rng, synth.Sluggish(input, 30)[:3000], 0.02)
		},
	} {
		var stretches [][]finding.Finding
		for range *trials {
			engine, _ := finding.NewEngine(finding.Config{})
			leader, follower := pair()
			engine.Append([][]float64{leader, follower})
			stretches = append(stretches, engine.Findings(finding.Query{}))
		}
		marked := 0
		for _, c := range Rows(partsOf(stretches...), false)[0].Cells {
			if c.Changed != nil {
				marked++
			}
		}
		if t.Logf("%s: %d of %d stretches are marked", name, marked, *trials); marked > 1+*trials/20 {
			t.Fail()
		}
	}
}
