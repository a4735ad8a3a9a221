package braid

import (
	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/parallel"
)

// addDirectly adds a block's products to the co-moments of a few channels.
func (b *bench) addDirectly(l *level, s *sums, block kernel.Span, workers int) {
	channels, groups := len(s.Class), groupsOf(len(s.Class))
	b.leaders, b.followers = grown(b.leaders, channels), grown(b.followers, groups)
	// The kernel works in whole sets of lags, so it may look past the last probe.
	widest := l.first + int64(l.sets()*kernel.Lanes) - 1
	for c := range channels {
		b.leaders[c] = b.series[c].Spread(b.leaders[c], kernel.Span{From: block.From - widest, To: block.To})
	}
	parallel.Do(workers, groups, func(_, g int) {
		rows := make([][]float32, 0, kernel.Rows)
		for _, cells := range chunk(b.leaders, g*kernel.Rows, kernel.Rows) {
			rows = append(rows, cells[widest:])
		}
		b.followers[g] = kernel.Interleave(b.followers[g], rows, int(block.Len()))
		var tile kernel.Tile
		for leader, cells := range b.leaders {
			for set := 0; set < l.sets() && b.series[leader].Len() > 0; set++ {
				tile.Multiply(cells[(l.sets()-1-set)*kernel.Lanes:], b.followers[g])
				b.fold(l, s, &tile, leader, g, set)
			}
		}
	})
}

// leadsAtOnce is how many leads meet each group of followers in turn. Their
// spectra stay in the processor's second cache meanwhile.
const leadsAtOnce = 8 * kernel.Leaders

// desk is one worker's scratch space for addByFrequency.
type desk struct {
	tiles   kernel.Tiles
	leading [leadsAtOnce]kernel.Spectrum
}

// addByFrequency is addDirectly for many channels. A lead is one leader at one
// set of lags, and they are numbered in that order.
func (b *bench) addByFrequency(l *level, s *sums, block kernel.Span, workers int) {
	channels, sets := len(s.Class), l.sets()
	b.desks, b.following = grown(b.desks, workers), grown(b.following, channels)
	parallel.Do(workers, channels, func(_, c int) { b.following[c] = b.series[c].Following(b.following[c], block) })
	parallel.Do(workers, (channels*sets+leadsAtOnce-1)/leadsAtOnce, func(worker, job int) {
		first := job * leadsAtOnce
		if b.desks[worker] == nil {
			b.desks[worker] = new(desk)
		}
		tiles, spectra := &b.desks[worker].tiles, b.desks[worker].leading[:min(leadsAtOnce, channels*sets-first)]
		for i := range spectra {
			spectra[i] = b.series[(first+i)/sets].Leading(spectra[i], block, l.first+int64((first+i)%sets*kernel.Lanes))
		}
		for g := range groupsOf(channels) {
			for at := 0; at < len(spectra); at += kernel.Leaders {
				leads, co := chunk(spectra, at, kernel.Leaders), s.Co[g][coAt((first+at)/sets, 0, l.width):]
				tiles.Multiply(leads, chunk(b.following, g*kernel.Rows, kernel.Rows), co)
				for i := range leads {
					if lead := first + at + i; b.series[lead/sets].Len() > 0 {
						b.fold(l, s, &tiles.Of[i], lead/sets, g, lead%sets)
					}
				}
			}
		}
	})
}

// fold updates the co-moments of a leader and a group of followers at a set of lags.
func (b *bench) fold(l *level, s *sums, tile *kernel.Tile, leader, group, set int) {
	sets, at, first := l.sets(), set*kernel.Lanes, group*kernel.Rows
	n, co := min(kernel.Lanes, l.width-at), s.Co[group][coAt(leader, 0, l.width)+at:]
	scale, terms, against := b.series[leader].Scale, b.terms[leader], marginAt(s.Class[leader], following, sets)+set
	for row, class := range chunk(s.Class, first, kernel.Rows) {
		if follower := b.series[first+row]; follower.Len() > 0 {
			kernel.Fold(co[row*l.width:][:n], &tile[row], scale*follower.Scale,
				&terms[marginAt(class, leading, sets)+set], &b.terms[first+row][against])
		}
	}
}

// chunk returns up to n values, from first on.
func chunk[T any](all []T, first, n int) []T { return all[first:min(first+n, len(all))] }
