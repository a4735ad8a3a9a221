package meter

import (
	"math"

	"github.com/lagtop/lagtop/core/dkf"
)

// LongestRun is the most samples that can hold only one outlier.
const LongestRun = outlierSpacing

// AddRun is Add for each of at most LongestRun outcomes, and IsOutlier for those
// that were sent. It returns the index of the outlier, or -1. Whether a sample
// is sent is as good as random, so no branch depends on that.
func (m *Meter) AddRun(outcomes []dkf.Outcome, delta float64) int {
	var sentAt [LongestRun]uint8
	before, sent := m.Samples, 0
	for at := 0; at < len(outcomes); {
		part := outcomes[at:min(len(outcomes), at+int(stretch-m.Samples%stretch))]
		estimates, wasSent, earlier := m.Estimates[m.Samples%Depth:][:len(part)], m.WasSent[m.Samples%Depth:][:len(part)], sent
		for i := range part {
			var one int
			if part[i].Sent {
				one = 1
			}
			estimates[i], wasSent[i], sentAt[uint8(sent)] = part[i].Published, part[i].Sent, uint8(at+i)
			sent += one
		}
		at += len(part)
		m.Sent += uint64(sent - earlier)
		m.count(uint64(len(part)))
	}
	after := m.Samples
	outlier, usual := -1, m.UsualMiss
	for _, i := range sentAt[:sent] {
		miss := math.Abs(outcomes[i].Reading - outcomes[i].Expected)
		if miss > delta && miss < leap*usual { // as nearly all are
			usual = blend(usual, miss)
			continue
		}
		if m.Samples, m.UsualMiss = before+uint64(i)+1, usual; m.IsOutlier(miss, delta) {
			outlier = int(i)
		}
		usual = m.UsualMiss
	}
	m.Samples, m.UsualMiss = after, usual
	return outlier
}
