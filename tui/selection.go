package tui

import (
	"slices"
	"strings"

	"github.com/lagtop/lagtop/internal/output/tree"
	"github.com/lagtop/lagtop/internal/view"
)

// selection is what the user has chosen that several panes share.
type selection struct {
	filter  *nameFilter
	pair    *pairChoice
	channel *channelChoice
	source  *sourceChoice
}

func newSelection(snap *shown, monitor view.Monitor, commands *commander, footer *footer) *selection {
	s := &selection{source: &sourceChoice{snap: snap, commands: commands, footer: footer}}
	s.filter = &nameFilter{snap: snap, footer: footer, changed: s.reselect}
	s.pair = &pairChoice{snap: snap, filter: s.filter, ask: monitor.Pair}
	s.channel = &channelChoice{snap: snap, filter: s.filter, ask: monitor.Channel, try: monitor.Alternatives, commands: commands, footer: footer}
	return s
}

// reselect finds the choices again, under a new snapshot or filter.
func (s *selection) reselect() {
	s.filter.apply()
	s.pair.locate()
	s.channel.locate()
}

func (s *selection) age() {
	s.pair.fetched.age()
	s.channel.fetched.age()
	s.channel.tried.age()
}

// nameFilter keeps the channels whose names contain any of some words.
type nameFilter struct {
	snap    *shown
	footer  *footer
	changed func()

	text string
	// matching lists the channels that pass, and ranked the indexes in
	// Snapshot.Pairs of the findings that involve one of them.
	matching, ranked []int
	matches          []bool
	// hideExplained moves the explained pairs from ranked to hidden.
	hideExplained bool
	hidden        []int
}

func (n *nameFilter) apply() {
	accepts := n.test()
	n.matching, n.matches, n.ranked, n.hidden = n.matching[:0], n.matches[:0], n.ranked[:0], n.hidden[:0]
	for i, channel := range n.snap.Channels {
		match := accepts(channel.Name)
		if n.matches = append(n.matches, match); match {
			n.matching = append(n.matching, i)
		}
	}
	pairs := n.snap.Pairs
	for i := range pairs {
		// A sweep begun before a reset may name channels that are gone.
		if p := pairOf(&pairs[i]); max(p.first, p.second) >= len(n.matches) || !n.passes(p) {
			continue
		} else if n.hideExplained && tree.Explained(&pairs[i]) {
			n.hidden = append(n.hidden, i)
		} else {
			n.ranked = append(n.ranked, i)
		}
	}
}

func (n *nameFilter) test() func(name string) bool {
	words := strings.Fields(strings.ToLower(n.text))
	return func(name string) bool {
		return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	}
}

func (n *nameFilter) passes(p pair) bool { return n.matches[p.first] || n.matches[p.second] }

func (n *nameFilter) set(text string) {
	n.text = text
	n.changed()
}

func (n *nameFilter) key() binding {
	return bind(pairsGroup, "/", "filter by name", func() {
		p := newPrompt("Names containing:", "enter keeps it, esc clears it", n.text)
		p.changed, p.cancelled = n.set, func() { n.set("") }
		n.footer.prompt = p
	}, "/")
}

func (n *nameFilter) noMatch() string {
	return "No channel's name contains \"" + n.text + "\". Esc clears the filter."
}
