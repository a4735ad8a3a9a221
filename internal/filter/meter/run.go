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
func (m *Meter) AddRun(outcomes []dkf.Outcome, delta float64) (outlier int) {
	outlier = -1
	var storage [stretch]uint8
	for at := 0; at < len(outcomes); {
		before := m.Samples
		part := outcomes[at:min(len(outcomes), at+int(stretch-before%stretch))]
		sent := storage[:m.keep(part, &storage)]
		m.Sent += uint64(len(sent))
		for sent = m.passUsual(part, sent, delta); len(sent) > 0; sent = m.passUsual(part, sent[1:], delta) {
			i := int(sent[0])
			if m.Samples = before + uint64(i) + 1; m.IsOutlier(part[i].Reading-part[i].Expected, delta) {
				outlier = at + i
			}
		}
		m.Samples, at = before, at+len(part)
		m.count(uint64(len(part)))
	}
	return outlier
}

// keep puts outcomes within one stretch in the rings, and lists those that were sent.
func (m *Meter) keep(outcomes []dkf.Outcome, sent *[stretch]uint8) (n uint) {
	estimates, wasSent := m.Estimates[m.Samples%Depth:][:len(outcomes)], m.WasSent[m.Samples%Depth:][:len(outcomes)]
	for i := range outcomes {
		o := &outcomes[i]
		var one uint
		if o.Sent {
			one = 1
		}
		estimates[i], wasSent[i], sent[n%stretch] = o.Published, o.Sent, uint8(i)
		n += one
	}
	return n
}

// passUsual is IsOutlier for the first of those sent whose misses are of the
// usual size, as nearly all are. It returns the rest.
func (m *Meter) passUsual(outcomes []dkf.Outcome, sent []uint8, delta float64) []uint8 {
	usual, n := m.UsualMiss, 0
	for ; n < len(sent); n++ {
		o := &outcomes[sent[n]]
		miss := math.Abs(o.Reading - o.Expected)
		if !(miss > delta && miss < leap*usual) {
			break
		}
		usual = blend(usual, miss)
	}
	m.UsualMiss = usual
	return sent[n:]
}
