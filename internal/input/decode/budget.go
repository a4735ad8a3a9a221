package decode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// budgetBytes has room for the longest JSON value, and as much again.
const budgetBytes = 2 * scan.MaxDocument

// Budget bounds the unread text that the live streams of a run hold between them.
// When it is spent, the stream that holds most gives way, so a sender that stalls
// in a long line cannot starve the rest. That changes another decoder: all that
// share a budget must be called from one goroutine. The zero value is ready.
type Budget struct {
	limit    int // if not budgetBytes
	held     int
	decoders []*Decoder
}

// charge brings a decoder's share up to date. A file loses nothing to a budget,
// for it holds no more than the user gave.
func (b *Budget) charge(d *Decoder) {
	if b == nil || !d.live() {
		return
	}
	if !d.enrolled {
		b.decoders, d.enrolled = append(b.decoders, d), true
	}
	b.recount(d)
	for limit := cmp.Or(b.limit, budgetBytes); b.held > limit; {
		most := slices.MaxFunc(b.decoders, func(x, y *Decoder) int { return x.charged - y.charged })
		if s := &most.state; s.Trial != nil || most.auditor != nil { // copies of what has been read
			s.Trial, most.auditor = nil, nil
		} else {
			s.giveUp("took too much of the memory that all senders share")
			s.Ledger.warn(fmt.Sprintf("the unfinished lines and JSON values of all senders exceeded %d MiB, so the longest were skipped", limit>>20))
		}
		b.recount(most)
	}
}

func (b *Budget) recount(d *Decoder) {
	size := d.state.holding() + d.auditor.holding()
	b.held, d.charged = b.held+size-d.charged, size
}

// holding measures the text that giveUp would free.
func (s *state) holding() int {
	size := s.HeldBytes + len(s.Joiner.Value.Text) + len(s.Joiner.Open)
	if s.Lines.Fault == "" {
		size += len(s.Lines.Partial)
	}
	for _, lines := range [...][]scan.Line{s.Joiner.Quoted, s.Trial} {
		for i := range lines {
			size += len(lines[i].Text)
		}
	}
	return size
}

// giveUp skips all that is held. A half line is counted when it ends.
func (s *state) giveUp(reason string) {
	for _, h := range s.Held {
		s.Ledger.reject(h.Line, cmp.Or(h.Reason, reason))
	}
	s.Held, s.HeldBytes, s.Baffled, s.Tried, s.Trial = nil, 0, false, 0, nil
	s.Joiner.Flush(func(l scan.Line) { s.Ledger.skip(l, reason) })
	if s.Joiner = (scan.Joiner{}); len(s.Lines.Partial) > 0 {
		s.Lines.Void(cmp.Or(s.Lines.Fault, reason))
	}
}
