package braid

import (
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/lags/kernel"
)

// level is every channel and pair at one cell size.
type level struct {
	shape
	histories []history
	// epochs holds one set of sums, or with a window up to two, oldest first.
	epochs []*sums
}

// sums are the sufficient statistics of every pair over some whole blocks.
//
// Of a probe's six statistics only the co-moment needs keeping for each pair.
// The count, mean and deviance of one side depend on nothing of the other side
// but its gaps, and channels mostly have the same gaps, or none. So channels
// are sorted into classes by their gaps, and margins are kept for each class.
type sums struct {
	Epoch int64
	// Class is each channel's class, or unseen.
	Class   []int
	Classes int
	// Margins is indexed by channel, then by marginAt.
	Margins [][]kernel.Margin
	// Co is indexed by the follower's group of kernel.Rows, then by coAt.
	Co [][]float64
}

// role is a channel's side of a probe.
type role int

const (
	leading role = iota
	following
)

// margins returns a series' margins in this role against another, at a set of
// lags, and sets the offsets that kernel.Fold needs.
func (r role) margins(own, other *kernel.Series, first int64, during kernel.Span, offsets *[kernel.Lanes]float64) (margins [kernel.Lanes]kernel.Margin) {
	var totals [kernel.Lanes]kernel.Sums
	if r == leading {
		kernel.Pairing{X: own, Y: other, First: first, During: during}.SumsOfX(&totals)
	} else {
		kernel.Pairing{X: other, Y: own, First: first, During: during}.SumsOfY(&totals)
	}
	for k, total := range totals {
		if k > 0 && total == totals[k-1] { // as a follower's mostly are
			margins[k], offsets[k] = margins[k-1], offsets[k-1]
		} else if offsets[k] = 0; total.N > 0 {
			margins[k], offsets[k] = own.Margin(total), own.Scale*total.Sum/math.Sqrt(total.N)
		}
	}
	return margins
}

// marginAt is where a channel's margins against a class begin.
func marginAt(class int, r role, width int) int { return (2*class + int(r)) * width }

// coAt is where a pair's co-moments begin.
func coAt(leader, follower, width int) int {
	return (leader*kernel.Rows + follower%kernel.Rows) * width
}

func (s *sums) coOf(leader, follower, width int) []float64 {
	return s.Co[follower/kernel.Rows][coAt(leader, follower, width):][:width]
}

// sum adds the blocks that ended as the level grew from one length to another.
// They are cut at fixed cells, so that rounding never depends on the caller.
func (l *level) sum(b *bench, before, now int64) {
	if l.width == 0 || l.direct || now/blockCells == before/blockCells {
		return
	}
	var last int64
	for c := range l.histories {
		last = max(last, l.histories[c].end())
	}
	for from := before / blockCells * blockCells; from+blockCells <= now && from < last; from += blockCells {
		b.add(l, l.sumsFor(from), kernel.Span{From: from, To: from + blockCells})
	}
}

// sumsFor returns the sums that a cell belongs to, with room for every channel.
func (l *level) sumsFor(cell int64) *sums {
	epoch := cell / l.epoch
	l.epochs = slices.DeleteFunc(l.epochs, func(s *sums) bool { return s.Epoch < epoch-1 })
	if len(l.epochs) == 0 || l.epochs[len(l.epochs)-1].Epoch != epoch {
		l.epochs = append(l.epochs, &sums{Epoch: epoch})
	}
	s := l.epochs[len(l.epochs)-1]
	if len(s.Class) == len(l.histories) {
		return s
	}
	for len(s.Class) < len(l.histories) {
		s.Class = append(s.Class, unseen)
		s.Margins = append(s.Margins, make([]kernel.Margin, marginAt(s.Classes, leading, l.width)))
	}
	groups := groupsOf(len(s.Class))
	s.Co = grown(s.Co, groups)
	for g := range s.Co {
		s.Co[g] = grown(s.Co[g], coAt(groups*kernel.Rows, 0, l.width))
	}
	return s
}

// narrow drops the probes that a lower MaxLag no longer needs.
func (s *sums) narrow(from, to int) {
	for c := range s.Margins {
		s.Margins[c] = narrowed(s.Margins[c], from, to)
	}
	for g := range s.Co {
		s.Co[g] = narrowed(s.Co[g], from, to)
	}
}

func narrowed[T any](rows []T, from, to int) []T {
	kept := make([]T, 0, len(rows)/from*to)
	for row := range slices.Chunk(rows, from) {
		kept = append(kept, row[:to]...)
	}
	return kept
}

// reshape puts a smaller shape in force.
func (l *level) reshape(to shape) {
	if to.width == 0 {
		l.epochs = nil
	}
	if to.width < l.width {
		for _, s := range l.epochs {
			s.narrow(l.width, to.width)
		}
	}
	l.shape = to
}

func groupsOf(channels int) int { return (channels + kernel.Rows - 1) / kernel.Rows }

// grown lengthens a slice with zeros. Unlike append, it leaves no spare room.
func grown[T any](s []T, n int) []T {
	if len(s) >= n {
		return s
	}
	longer := make([]T, n)
	copy(longer, s)
	return longer
}

// classOf is unseen also for a channel that came after the last block.
func (s *sums) classOf(channel int) int {
	if channel >= len(s.Class) {
		return unseen
	}
	return s.Class[channel]
}

// has reports whether there are sums for a pair.
func (s *sums) has(a, b int) bool { return s.classOf(a) != unseen && s.classOf(b) != unseen }
