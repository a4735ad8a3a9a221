package offset

import (
	"github.com/lagtop/lagtop/internal/lags/finding"
)

// confirmed asks the engine that judges every lag about the pair, laid on one clock. Its
// p-value allows for a search of some hundreds of lags, and here many more were tried.
func (n nominee) confirmed(l line, shifts float64) bool {
	const chance, allowedFor = 0.001, 200
	tick := max(n.finest(), n.cell/4)
	ticks := int((n.to - n.from) / tick)
	engine, err := finding.NewEngine(finding.Config{})
	if err != nil {
		return false
	}
	engine.Append([][]float64{n.fixed.means(n.from+l.shiftAt(n.from), tick*(1+l.slope), ticks), n.moving.means(n.from, tick, ticks)})
	for _, f := range engine.Findings(finding.Query{}) {
		// A sluggish follower's values match best well after its changes do.
		here := float64(min(f.Lag, f.Range[0]))*tick <= 2*lobeCells*n.cell || f.Response != nil || f.HasOnset
		return f.Verdict == finding.Confirmed && here && f.PValue*max(1, shifts/allowedFor) < chance
	}
	return false
}
