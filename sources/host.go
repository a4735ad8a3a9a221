package sources

import (
	"net/netip"
	"slices"
	"time"
)

const (
	// A port or a connection that is used for less than this was made for one
	// message, and its end is no gap.
	briefUse = time.Second
	// A sender is taken to have gone after a silence that is long by its own
	// habits, within these bounds.
	leastPatience, mostPatience = time.Second, 30 * time.Second
	// A sender that has left this many ports after brief use is hopping: it is
	// given its host's next new port without a wait.
	hopsToTrust = 3
	// A hopper draws one of its recent ports by chance now and then, but not
	// this often.
	returnsToLeave = 3
	formerPorts    = 32
	// Among this many new ports, one may come up twice by chance.
	crowd = 8
)

// host is what is known of the UDP senders at one address.
type host struct {
	addr      netip.Addr
	senders   []*sender
	newcomers []*newcomer // oldest first
	lastFrom  netip.AddrPort
}

type sender struct {
	name        string
	from        netip.AddrPort
	first, last time.Time     // on this port
	pause       time.Duration // the longest of late between datagrams
	announced   time.Duration // the longest that it has said it may pause
	hops        int
	former      []formerPort
	returns     int // how often the present port was a former one

	joiner   joiner
	losses   int // as of its last datagram
	enrolled habits
	unheard  bool // it is known only from an earlier run
}

// heard is a datagram, and how often the kernel had dropped some before it.
type heard struct {
	Chunk
	losses int
}

type formerPort struct {
	port    uint16
	returns int
}

type newcomer struct {
	from  netip.AddrPort
	held  []heard
	turns []int // where in held it spoke again after another port
}

func (h *host) sender(from netip.AddrPort) *sender {
	for _, s := range h.senders {
		if s.from == from {
			return s
		}
	}
	return nil
}

func (h *host) newcomer(from netip.AddrPort) *newcomer {
	for _, n := range slices.Backward(h.newcomers) {
		if n.from == from {
			return n
		}
	}
	return nil
}

// undoCoincidences splits a port that came up again in a crowd of ports that
// mostly did not: that is a fast loop, not senders taking turns.
func (h *host) undoCoincidences() {
	var again []*newcomer
	for _, n := range h.newcomers {
		if len(n.turns) > 0 && len(n.turns) < returnsToLeave {
			again = append(again, n)
		}
	}
	if len(again) == 0 || len(again)*crowd > len(h.newcomers) {
		return
	}
	for _, n := range again {
		for _, turn := range slices.Backward(n.turns) {
			h.newcomers = append(h.newcomers, &newcomer{from: n.from, held: n.held[turn:]})
			n.held = n.held[:turn:turn]
		}
		n.turns = nil
	}
	slices.SortStableFunc(h.newcomers, func(a, b *newcomer) int { return a.held[0].Arrival.Compare(b.held[0].Arrival) })
}

// predecessor picks, of the senders that have been silent since a new port
// began, the one that it most likely continues.
func (h *host) predecessor(began, now time.Time) (best *sender, sure bool) {
	for _, s := range h.senders {
		if s.last.After(began) {
			continue
		}
		patience := s.patience()
		if s.hops >= hopsToTrust && s.last.Sub(s.first) < briefUse && now.Sub(s.last) <= patience {
			return s, true
		}
		// Nobody else can claim the name of a host's only sender of an earlier run.
		gone := now.Sub(s.last) > patience || s.unheard && len(h.senders) == 1
		if best == nil || gone && !sure || gone == sure && s.last.After(best.last) {
			best, sure = s, gone
		}
	}
	return best, sure || best == nil
}

func (s *sender) patience() time.Duration {
	return max(min(s.pause*5/2, mostPatience), s.announced+leastPatience)
}

// move reports whether the change of port is a restart, with a gap.
func (s *sender) move(to netip.AddrPort, now time.Time) (restarted bool) {
	restarted = s.last.Sub(s.first) >= briefUse
	if s.hops = min(s.hops+1, hopsToTrust); restarted {
		s.hops = 0
	}
	if len(s.former) == formerPorts {
		s.former = slices.Delete(s.former, 0, 1)
	}
	s.former = append(s.former, formerPort{s.from.Port(), s.returns})
	s.from, s.first, s.last, s.returns = to, now, now, 0
	return restarted
}
