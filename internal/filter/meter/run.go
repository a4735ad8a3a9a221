package meter

import "github.com/lagtop/lagtop/core/dkf"

// LongestRun is the most samples that can hold only one outlier.
const LongestRun = outlierSpacing

// AddRun is Add for each of at most LongestRun outcomes, and IsOutlier for those
// that were sent. It returns the index of the outlier, or -1. Whether a sample
// is sent is as good as random, so no branch depends on that.
func (m *Meter) AddRun(outcomes []dkf.Outcome, delta float64) (outlier int) {
	var sentAt [LongestRun]uint8
	before, samples, sent := m.Samples, m.Samples, uint64(0)
	for i := range outcomes {
		o := &outcomes[i]
		m.Estimates[samples%Depth], m.WasSent[samples%Depth], sentAt[sent%LongestRun] = o.Published, o.Sent, uint8(i)
		var one uint64
		if o.Sent {
			one = 1
		}
		if samples, sent = samples+1, sent+one; samples%stretch == 0 {
			m.SentBy[samples/stretch%(stretches+1)] = m.Sent + sent
		}
	}
	outlier = -1
	for _, i := range sentAt[:sent] {
		if m.Samples = before + uint64(i) + 1; m.IsOutlier(outcomes[i].Reading-outcomes[i].Expected, delta) {
			outlier = int(i)
		}
	}
	m.Samples, m.Sent = samples, m.Sent+sent
	return outlier
}
