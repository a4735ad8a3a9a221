package links

import (
	"cmp"
	"slices"
	"sort"
)

// Kind says how a pair's channels are joined.
type Kind int

// The kinds. Unknown is where the data cannot tell.
const (
	Unknown Kind = iota
	Direct
	Indirect
	CommonCause
)

// Pair is two related channels. No two pairs have the same channels.
type Pair struct {
	Leader, Follower int
	// Lag is in ticks, and 0 if neither is known to lead.
	Lag int64
	// Strength ranks a channel's pairs.
	Strength float64
	// Looped says that the leader is known to answer the follower at once.
	Looped bool
}

// Link is the answer for a Pair.
type Link struct {
	Kind Kind
	// Via is the channels between an Indirect pair, from the leader's end, or the
	// nearest that a CommonCause pair both follow.
	Via []int
}

// Data is the channels' histories. On level k, a cell is the mean of 2^k ticks.
type Data struct {
	// Cells gives the length of each level.
	Cells []int
	// Read returns a level's cells, NaN where missing, in a slice that may be changed.
	// All channels' cells cover the same ticks. It is called concurrently.
	Read func(channel, level int) []float64
	// Finest is the first level on which a channel has a sample to each cell.
	Finest func(channel int) int
	// Drives reports whether a channel is known to follow none.
	Drives func(channel int) bool
}

// mostTrials bounds the pairs of a follower and a candidate parent that are tried.
const mostTrials = 4096

// Network is one classification: call Solve for each of its Jobs, then Links.
type Network struct {
	pairs []Pair
	store *store
	nodes map[int]*node
	jobs  []*node
	// candidates is how many of a channel's neighbours are tried as its parents.
	candidates int
}

// node is a channel, its pairs and what its regression made of them.
type node struct {
	channel int
	// neighbours, once it is solved, has its leaders first, from the strongest.
	neighbours []neighbour
	roles      map[int]role
	// together marks the neighbours that share its surprises within a cell.
	together map[int]bool
}

type neighbour struct {
	channel int
	// lag is positive if the neighbour leads.
	lag      int64
	strength float64
	looped   bool
}

// role is what a neighbour is to a follower. It is 0 for one that was not tried.
type role int

const (
	// unseen is a leader whose effect the cells do not show: for its gaps, a lag too short
	// or too long, or a hidden cause of both. It may be what joins the follower to another.
	unseen role = iota + 1
	needless
	// unsure helps, but a second look at a noisy or gappy sensor might too.
	unsure
	// possible is a parent, unless a near copy of it is.
	possible
	parent
)

// New plans the work, and reads nothing.
func New(pairs []Pair, data Data) *Network {
	n := &Network{pairs: pairs, nodes: map[int]*node{}}
	join := func(channel int, other neighbour) {
		if n.nodes[channel] == nil {
			n.nodes[channel] = &node{channel: channel}
		}
		n.nodes[channel].neighbours = append(n.nodes[channel].neighbours, other)
	}
	for _, p := range pairs {
		join(p.Follower, neighbour{p.Leader, p.Lag, p.Strength, p.Looped})
		join(p.Leader, neighbour{p.Follower, -p.Lag, p.Strength, p.Looped})
	}
	var longest int64
	for _, v := range n.nodes {
		if data.Drives(v.channel) || n.lone(v) || !slices.ContainsFunc(v.neighbours, func(b neighbour) bool { return b.lag > 0 }) {
			continue
		}
		n.jobs = append(n.jobs, v)
		for _, b := range v.neighbours {
			longest = max(longest, b.lag)
		}
	}
	slices.SortFunc(n.jobs, func(a, b *node) int { return a.channel - b.channel })
	n.candidates = max(8, sort.Search(64, func(fewer int) bool {
		trials := 0
		for _, v := range n.jobs {
			trials += min(len(v.neighbours), fewer+1)
		}
		return trials > mostTrials
	}))
	n.store = newStore(data, longest)
	return n
}

// lone reports whether a channel's only pair shares no channel with another.
func (n *Network) lone(v *node) bool {
	return len(v.neighbours) == 1 && len(n.nodes[v.neighbours[0].channel].neighbours) == 1
}

// Jobs is how many followers need a regression.
func (n *Network) Jobs() int { return len(n.jobs) }

// Solve finds one follower's parents. Jobs may run in any order, or at once.
func (n *Network) Solve(job int) {
	v := n.jobs[job]
	rank := func(b neighbour) float64 {
		if b.lag > 0 {
			return 1 + b.strength
		}
		return b.strength
	}
	slices.SortFunc(v.neighbours, func(a, b neighbour) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), a.channel-b.channel) })
	v.solve(n.store, v.neighbours[:min(len(v.neighbours), n.candidates)])
}
