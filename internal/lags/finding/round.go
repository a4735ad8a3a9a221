package finding

import (
	"math"

	"github.com/lagtop/lagtop/core/braid"
	"github.com/lagtop/lagtop/internal/lags/kernel"
	"github.com/lagtop/lagtop/internal/lags/screen"
)

const (
	// fewestCells is the least that a level or an overlap must hold to be used.
	fewestCells = 8
	// pairRisk is the chance allowed that one unrelated pair is confirmed, and
	// familyRisk the chance that any of them is, however many there are.
	pairRisk, familyRisk = 0.001, 0.05
)

// round is what the judging of all pairs shares: the settings, and each
// channel's histories, copied and prepared once.
type round struct {
	effort
	allowance
	config Config
	query  Query
	past   Histories
	// The curves come from view, or while screening from sieve. The other is nil.
	view  *braid.View
	sieve *sieve
	// span is the ticks that count.
	span   kernel.Span
	maxLag int64
	levels int
	// bar is the negative logarithm of the p-value that confirms a pair.
	bar float64

	// channels gives the number of the channel behind each profile.
	channels []int
	profiles []*profile
	// groups holds the changes of kernel.Rows profiles, interleaved, by level.
	groups [][][]float32
	strips []strip
	// glimpses has an entry for each level of every channel of the Engine.
	glimpses []glimpse
}

// strip is one unit of work: a profile against a group.
type strip struct{ first, group int }

// newRound sets up the judging of some channels, given in rising order, and while
// screening of the selected pairs among them. The effort and the bar are those for all
// pairs of the Engine's channels.
func newRound(e *Engine, q Query, channels []int, selection screen.Selection) *round {
	past := e.Histories()
	all := float64(past.Channels())
	r := &round{
		effort: e.effort(), config: e.config, query: q, past: past,
		span: kernel.Span{To: past.Ticks()}, maxLag: past.MaxLag(),
		bar:      -math.Log(min(pairRisk, familyRisk/(all*(all-1)/2))),
		channels: channels, profiles: make([]*profile, len(channels)),
	}
	if e.config.Window > 0 {
		r.span.From = max(0, r.span.To-e.config.Window)
	}
	for r.levels = 1; r.levels < past.Levels() && r.cells(r.levels).Len() >= fewestCells; {
		r.levels++
	}
	r.allowance, r.glimpses = allowanceFor(past.Channels(), r.span.Len()), make([]glimpse, past.Channels()*r.levels)
	if e.screen != nil {
		r.sieve = newSieve(e.screen.Histories, selection, e.config.profilesAtHand())
		r.allowance, r.strips = allowanceFor(min(past.Channels(), mostAllowedFor), r.span.Len()), r.sieve.strips()
		return r
	}
	r.view, r.groups = e.set.View(), make([][][]float32, (len(channels)+kernel.Rows-1)/kernel.Rows)
	for group := range r.groups {
		for first := range min((group+1)*kernel.Rows, len(channels)) - 1 {
			r.strips = append(r.strips, strip{first, group})
		}
	}
	return r
}

func everyChannel(past Histories) []int {
	channels := make([]int, past.Channels())
	for c := range channels {
		channels[c] = c
	}
	return channels
}

// cells is the cells of a level that lie wholly in the round's span.
func (r *round) cells(level int) kernel.Span { return cellsIn(r.span, level) }

func cellsIn(ticks kernel.Span, level int) kernel.Span {
	return kernel.Span{From: (ticks.From + 1<<level - 1) >> level, To: ticks.To >> level}
}

// weighed is the cells of a level whose changes are evidence.
func (r *round) weighed(level int) kernel.Span {
	cells := r.cells(level)
	return kernel.Span{From: max(cells.From, cells.To-r.evidence), To: cells.To}
}

// held returns the part of a channel's history that lies in a span of cells.
func (r *round) held(channel, level int, span kernel.Span) (start int64, cells []float64) {
	if level >= r.past.Levels() { // channels have been added since the round began
		return 0, nil
	} else if r.sieve != nil {
		return r.sieve.histories.Read(nil, channel, level, span)
	}
	start, cells = r.past.History(channel, level)
	if span = span.Within(kernel.Span{From: start, To: start + int64(len(cells))}); span.Len() == 0 {
		return 0, nil
	}
	return span.From, cells[span.From-start : span.To-start]
}

// whole reports whether a level's histories go back to the start of the span.
func (r *round) whole(level int) bool {
	return r.cells(level).Len() <= r.depth(level)
}

// finestWhole is the finest such level, or failing that the coarsest of all.
func (r *round) finestWhole() int {
	level := 0
	for level < r.levels-1 && !r.whole(level) {
		level++
	}
	return level
}

func (r *round) members(group int) []*profile {
	return r.profiles[group*kernel.Rows : min((group+1)*kernel.Rows, len(r.profiles))]
}

func (r *round) group(g int) {
	members := r.members(g)
	r.groups[g] = make([][]float32, r.levels)
	rows := make([][]float32, len(members))
	for level := range r.levels {
		for i, p := range members {
			rows[i] = p.levels[level].changes.Spread(rows[i], r.weighed(level))
		}
		r.groups[g][level] = kernel.Interleave(nil, rows, len(rows[0]))
	}
}

// toCell rounds a lag in ticks to the nearest cell of a level.
func toCell(lag int64, level int) int64 {
	if lag < 0 {
		return -toCell(-lag, level)
	}
	return (lag + 1<<level>>1) >> level
}

func abs(n int64) int64 { return max(n, -n) }
