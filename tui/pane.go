package tui

import (
	"image"

	tea "github.com/charmbracelet/bubbletea"
)

// pane is a framed part of the screen, with a file of its own. Its state lasts
// while it is out of view.
type pane interface {
	draw(b box)
	// keys come in the order of their hints.
	keys() []binding
}

// fetcher is a pane that draws more than the snapshot holds. While it is on
// view, fetch is called after every message, and returns nil if nothing is due.
type fetcher interface{ fetch() tea.Cmd }

// sizer is a fetcher whose question depends on its size, frame and all.
type sizer interface{ resize(image.Point) }

// pairView is the base of a pane that draws the selected pair's curves.
type pairView struct {
	snap   *shown
	chosen *pairChoice
}

func (v pairView) keys() []binding {
	return append(rowKeys("pair", v.chosen.step), columnKeys(v.chosen.step))
}
func (v pairView) fetch() tea.Cmd { return v.chosen.fetch() }

// channelView is the base of a pane that draws the selected channel's samples.
type channelView struct {
	snap   *shown
	chosen *channelChoice
}

func (v channelView) keys() []binding { return v.chosen.keys() }
func (v channelView) fetch() tea.Cmd  { return v.chosen.fetch() }

// pages holds the panes, and lays them out.
type pages struct {
	snap  *shown
	pairs *pairsPane
	links *linksPane
	// signals is a second, small plotter, for the first page.
	plotter, signals *plotter

	curve, track                        pane
	suppression, estimate, alternatives pane
	sources, lines, events, waiting     pane
}

func (p *pages) all() []pane {
	return []pane{p.pairs, p.links, p.plotter, p.curve, p.signals, p.track, p.suppression, p.estimate, p.alternatives, p.sources, p.lines, p.events, p.waiting}
}

// newDesk gives each pane the choices that it shows or moves.
func newDesk(snap *shown, chosen *selection, commands *commander, pens pens) *desk {
	filter, pair, channel, source := chosen.filter, chosen.pair, chosen.channel, chosen.source
	pinned := &pin{snap: snap}
	newPlotter := func(a arrangement) *plotter {
		return &plotter{
			snap: snap, pair: pair, commands: commands, footer: commands.footer, pens: pens, pin: pinned, arrangement: a, time: timeWindow{snap: snap},
			channels: chooser{snap: snap, filter: filter, picked: map[string]bool{}, moves: map[string]bool{}},
		}
	}
	d := &desk{}
	d.pages = &pages{
		snap:         snap,
		pairs:        &pairsPane{snap: snap, filter: filter, chosen: pair, matrix: matrix{snap: snap, filter: filter, chosen: pair}},
		links:        &linksPane{snap: snap, filter: filter, chosen: pair},
		curve:        &curvePane{pairView: pairView{snap, pair}},
		signals:      newPlotter(paired),
		plotter:      newPlotter(stacked),
		track:        &trackPane{pairView{snap, pair}},
		suppression:  &suppressionPane{snap: snap, filter: filter, chosen: channel, choiceIsDrawn: func() bool { return d.showing(d.pages.estimate) }},
		estimate:     &estimatePane{channelView{snap, channel}},
		alternatives: &alternativesPane{channelView{snap, channel}},
		sources:      &sourcesPane{snap: snap, chosen: source},
		lines:        &linesPane{snap: snap, chosen: source},
		events:       &eventsPane{snap: snap},
		waiting:      &waitingPane{snap},
	}
	d.pages.signals.unshifted = true // A lag is seen best before it is taken out.
	return d
}
