package braid

import (
	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/parallel"
)

// bench is the scratch space in which a block is added to a level's sums.
type bench struct {
	series []*kernel.Series
	// leaders holds each channel, and followers each group, as the kernel reads them.
	leaders, followers [][]float32
	// With many channels, a spectrum of each and a desk for each worker take their place.
	following []kernel.Spectrum
	desks     []*desk
	// terms is indexed by channel, then by marginAt with a width in sets of lanes.
	terms [][]kernel.Terms
	// keepers holds, for each class, the channel whose gaps stand for it.
	keepers []int
	bridged []float64
}

// add takes in the matches whose follower lies in the block.
func (b *bench) add(l *level, s *sums, block kernel.Span) {
	channels := len(l.histories)
	for len(b.series) < channels {
		b.series = append(b.series, new(kernel.Series))
	}
	b.terms = grown(b.terms, channels)
	workers := workersFor(channels * blockCells)

	parallel.Do(workers, channels, func(_, c int) {
		b.series[c].Load(l.histories[c].between(block.From-l.reach(), block.To))
	})
	b.classify(l, s)
	if block = b.occupied(block); block.Len() == 0 {
		return
	}
	parallel.Do(workers, channels, func(_, c int) { b.addMargins(l, s, c, block) })
	if kernel.SpectraPay(b.present()) {
		b.addByFrequency(l, s, block, workers)
	} else {
		b.addDirectly(l, s, block, workers)
	}
}

// present counts the channels that have a cell on the bench.
func (b *bench) present() (n int) {
	for _, series := range b.series {
		if series.Len() > 0 {
			n++
		}
	}
	return n
}

// occupied trims a block to the cells that some channel has.
func (b *bench) occupied(block kernel.Span) kernel.Span {
	used := kernel.Span{From: block.To, To: block.From}
	for _, series := range b.series {
		if series.Len() > 0 {
			used = kernel.Span{From: min(used.From, series.From), To: max(used.To, series.To)}
		}
	}
	return used.Within(block)
}

// addMargins updates a channel's margins against every class.
func (b *bench) addMargins(l *level, s *sums, c int, block kernel.Span) {
	own, margins := b.series[c], s.Margins[c]
	b.terms[c] = grown(b.terms[c], marginAt(s.Classes, leading, l.sets()))
	for class, keeper := range b.keepers {
		for _, r := range [...]role{leading, following} {
			for set := range l.sets() {
				at := set * kernel.Lanes
				terms, kept := &b.terms[c][marginAt(class, r, l.sets())+set], margins[marginAt(class, r, l.width)+at:]
				more := r.margins(own, b.series[keeper], l.first+int64(at), block, &terms.Offset)
				for k := range min(kernel.Lanes, l.width-at) {
					terms.Shift[k] = kept[k].Merge(more[k])
				}
			}
		}
	}
}
