package link

import (
	"fmt"

	"github.com/lagtop/lagtop/internal/text"
)

// Stats is the health of a link.
type Stats struct {
	// State is one line: how the link stands, and the packets and bytes it saves.
	State string
	Account
	Traffic Traffic
	// Frames counts those that were neither damaged nor refused, and Gaps the
	// losses that could not be repaired.
	Frames, Gaps int64
	Warnings     []string
}

// Stats returns a copy of the figures.
func (r *Receiver) Stats() Stats {
	s := &r.state
	stats := Stats{State: s.condition(), Frames: s.Frames, Account: s.account(), Gaps: s.Gaps}
	stats.Traffic = Traffic{Samples: s.Samples, Packets: s.Packets, Bytes: s.Bytes}
	for _, ch := range s.Channels {
		stats.Traffic.Updates += int64(ch.Meter.Sent)
	}
	if s.Samples > 0 {
		stats.State += "; " + Savings(s.Packets, s.Bytes, s.Rows, s.Samples)
	}
	for _, reason := range s.Refusals {
		stats.Warnings = append(stats.Warnings, reason.Error())
	}
	switch {
	case s.Damaged > 0 && s.Frames == 0 && r.config.Key != nil:
		stats.Warnings = append(stats.Warnings, "input that is not DKF frames was refused: --key-file admits only what lagtop send has signed")
	case s.Damaged > 0:
		stats.Warnings = append(stats.Warnings, "damaged bytes were skipped in "+text.Count(s.Damaged, "place")+" of the DKF stream")
	}
	if s.Gaps > 0 {
		stats.Warnings = append(stats.Warnings, "the DKF stream has "+text.Count(s.Gaps, "gap")+": samples are missing from each loss to the next key frame")
	}
	if s.Torn {
		stats.Warnings = append(stats.Warnings, "the DKF stream stops without its last frame: it was cut short, or its sender is still running")
	}
	return stats
}

// condition gives the state of the sender heard last.
func (r *receiverState) condition() string {
	var last *stream
	live := 0
	for _, s := range r.Streams {
		if last == nil || last.Ended || !s.Ended && s.HeardAt >= last.HeardAt {
			last = s
		}
		if !s.Ended && s.Decoder != nil && !s.isUnreachable(r.Now) {
			live++
		}
	}
	switch {
	case last == nil:
		return "waiting for a sender"
	case last.Ended || live == 0 && r.Streams[len(r.Streams)-1].Ended:
		return "ended"
	case last.isUnreachable(r.Now):
		return "unreachable"
	case len(last.Held) > 0:
		return "repairing"
	case last.Decoder == nil:
		return "waiting for a key frame"
	case live > 1:
		return fmt.Sprintf("%d senders up", live)
	}
	return "up"
}

// Savings words what a link carried, against a packet for each row and 8 bytes
// for each value and each time.
func Savings(packets, bytes, rows, samples int64) string {
	against := func(used, plain int64) string {
		share := 100 * float64(used) / float64(max(1, plain))
		if share > 100 {
			return fmt.Sprintf("%.0f%% more", share-100)
		}
		return fmt.Sprintf("%.1f%% saved", min(100-share, 99.9))
	}
	return fmt.Sprintf("%s for %s (%s), %s for %s (%s)",
		text.Count(packets, "packet"), text.Count(rows, "row"), against(packets, rows),
		text.Count(bytes, "byte"), text.Count(samples, "sample"), against(bytes, 8*(rows+samples)))
}
