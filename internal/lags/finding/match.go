package finding

import (
	"math"

	"github.com/lagtop/lagtop/internal/lags/response"
)

// match is what the steps so far have made of a pair. Its lags are signed.
type match struct {
	peak
	verdict Verdict
	span    [2]int64
	// basis is Changes if the lag shows only in those, and changesLevel where it does.
	basis        Basis
	changesLevel int
	// placedByChanges says that it takes the changes to find the very tick.
	placedByChanges bool
	// weighed says that the peak's margin is known, though it may be under 0.
	weighed bool
	// sharesNoise says that a spike at lag 0 was left out, and onHill that the lag
	// is the top of what it stood on.
	sharesNoise, onHill bool
	// looped says that the lag is a plant's. Its controller is the first of others.
	looped bool
	// rebound is the delay round what may be a loop, though its plant was not found.
	rebound int64
	// undirected says that there is evidence for a link, but not for who leads.
	undirected bool
	// moved says that span covers the lags of different times.
	moved bool

	fine                                Estimate
	onset, recent, end                  int64
	hasFine, hasOnset, hasRecent, ended bool
	others                              []peak
	response                            *Response
	noResponse                          response.Reason
}

// matchAt starts a match at a peak, whose lag is known to a cell of its level.
func matchAt(verdict Verdict, p peak) match {
	doubt := int64(1) << p.level >> 1
	return match{peak: p, verdict: verdict, span: [2]int64{p.lag - doubt, p.lag + doubt}, basis: Values, weighed: verdict == Confirmed}
}

// state turns a match into a finding, whose leader comes first.
func state(pr *pair, m *match) Finding {
	f := Finding{
		Leader: pr.first, Follower: pr.second, Lag: m.lag, Range: m.span, R: m.r, Basis: m.basis, Verdict: m.verdict,
		Onset: m.onset, HasOnset: m.hasOnset, Recent: m.recent, HasRecent: m.hasRecent, Response: m.response, PValue: math.NaN(),
		Fine: m.fine, HasFine: m.hasFine, Ended: m.ended, EndedAt: m.end, NoResponse: m.noResponse,
	}
	if m.weighed {
		f.PValue, f.Evidence = min(1, math.Exp(-m.margin-pr.bar)), max(0, m.margin)
	}
	if m.lag < 0 || m.lag == 0 && pr.query.drives(pr.second) {
		f.Leader, f.Follower, f.Lag, f.Range, f.Recent = pr.second, pr.first, -m.lag, [2]int64{-m.span[1], -m.span[0]}, -m.recent
		f.Fine = Estimate{-m.fine.Value, [2]float64{-m.fine.Range[1], -m.fine.Range[0]}}
	}
	for _, p := range m.others {
		other := OtherPeak{pr.first, abs(p.lag), p.r}
		if p.lag < 0 || p.lag == 0 && m.looped && m.lag > 0 {
			other.Leader = pr.second
		}
		f.OtherPeaks = append(f.OtherPeaks, other)
	}
	if m.verdict != None {
		annotate(pr, m, &f)
	}
	return f
}
