package trial

import (
	"slices"
	"sort"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	// A trial has at most this many samples a channel, and this many of all channels.
	mostEach, mostSamples = 1 << 15, 1 << 19
	// mostPartners is how many of a channel's pairs have their lags found again.
	mostPartners = 2
)

// Recent keeps the latest rows. Its zero value is ready.
type Recent struct {
	rows     sample.Batch
	channels []sample.Channel
	base     sample.Timebase
}

// Add takes the next rows.
func (r *Recent) Add(b *sample.Batch, channels []sample.Channel, base sample.Timebase) {
	r.channels, r.base = channels, base
	if r.rows.AppendRows(b, 0, len(b.Rows)); len(r.rows.Values) > 2*r.limit() {
		// Copying within the batch is safe, as each row moves towards the start.
		old := r.rows
		r.rows.Reset()
		first := r.first(&old)
		r.rows.AppendRows(&old, first, len(old.Rows))
	}
}

func (r *Recent) limit() int { return min(mostEach*len(r.channels), mostSamples) }

// first returns the oldest row within the limit.
func (r *Recent) first(b *sample.Batch) int {
	return sort.Search(len(b.Rows), func(i int) bool { return len(b.Values)-int(b.Start(i)) <= r.limit() })
}

// Excerpt is a copy of the latest samples of one channel, its number 0, and of its partners.
type Excerpt struct {
	rows     sample.Batch
	channels []sample.Channel
	// numbers has each channel's number in the whole.
	numbers []int32
	base    sample.Timebase
}

// Partners returns the channels of a channel's best pairs, which come best first.
// Unconfirmed ones count only if it has no other.
func Partners(channel int, pairs []finding.Finding) (partners []int32) {
	for _, f := range pairs {
		if (f.Leader == channel || f.Follower == channel) && len(partners) < mostPartners &&
			(f.Verdict == finding.Confirmed || f.Verdict == finding.Unconfirmed && partners == nil) {
			partners = append(partners, int32(f.Leader+f.Follower-channel))
		}
	}
	return partners
}

// Excerpt copies what a trial of a channel needs, so that it can run elsewhere.
func (r *Recent) Excerpt(channel int, partners []int32) Excerpt {
	e := Excerpt{base: r.base}
	e.numbers = slices.DeleteFunc(append([]int32{int32(channel)}, partners...), func(n int32) bool { return int(n) >= len(r.channels) })
	if channel >= len(r.channels) {
		return e
	}
	for _, number := range e.numbers {
		e.channels = append(e.channels, r.channels[number])
	}
	e.rows = *keep(&r.rows, r.first(&r.rows), e.numbers...)
	return e
}
