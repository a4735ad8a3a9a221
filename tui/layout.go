package tui

import "image"

// page is one of the screens named in the header.
type page int

const (
	lagsPage page = iota
	signalsPage
	suppressionPage
	sourcesPage
	linksPage
	pageCount
)

func (p page) String() string {
	return [...]string{"Lags", "Signals", "Suppression", "Sources", "Links"}[p]
}

// place is where a pane goes.
type place struct {
	pane pane
	area image.Rectangle
}

// body is the screen without the header, its banners, the replay bar and hint line.
func (p *pages) body(width, height int) image.Rectangle {
	body := image.Rect(0, 1, width, height-1)
	if len(p.snap.troubles()) > 0 {
		body.Min.Y++
	}
	if p.snap.scoped() {
		body.Min.Y++
	}
	if len(p.snap.Oscillations) > 0 {
		body.Min.Y++
	}
	if p.snap.Replay != nil {
		body.Max.Y--
	}
	return body
}

func (p *pages) layout(which page, body image.Rectangle) []place {
	switch {
	case which == sourcesPage:
		return p.sourcesLayout(body)
	case which == signalsPage && len(p.snap.Past.Names) > 0:
		return p.signalsLayout(body)
	case len(p.snap.Channels) == 0:
		return []place{{p.waiting, body}}
	case which == signalsPage:
		return p.signalsLayout(body)
	case which == linksPage:
		return p.linksLayout(body)
	case which == suppressionPage:
		return p.suppressionLayout(body)
	}
	return p.lagsLayout(body)
}

// lagsLayout is the first screen. The last row is for tall terminals.
//
//	╭ Pairs ─────────────╮╭ Suppression ╮
//	╰────────────────────╯╰─────────────╯
//	╭ Correlation ──────────────────────╮
//	╰───────────────────────────────────╯
//	╭ Signals ───────────╮╭ Events ─────╮
//	╰────────────────────╯╰─────────────╯
func (p *pages) lagsLayout(body image.Rectangle) []place {
	channels := len(p.snap.Channels)
	if p.pairs.filter.text == "" {
		channels = len(p.pairs.matrix.channels())
	}
	top, rest := splitRows(body, min(max(len(p.snap.Channels)+3, 6, body.Dy()/4), body.Dy()/2))
	width := body.Dx() * 3 / 5
	need, most := matrixWidth(channels)+boxMargin, body.Dx()-minSuppressionWidth
	if w := p.pairs; channels+3 <= top.Dy() && need <= most || w.picked && w.asMatrix {
		// If the other pane can spare it, each cell gets a margin too.
		width = max(width, min(need, most), min(need+2*channels, body.Dx()-2*minSuppressionWidth+3))
	}
	pairs, suppression := splitColumns(top, width)
	places := []place{{p.pairs, pairs}, {p.suppression, suppression}}
	switch {
	case len(p.snap.Channels) == 1:
		return append(places, place{p.plotter, rest})
	case rest.Dy() < 24:
		return append(places, place{p.curve, rest})
	}
	curve, bottom := splitRows(rest, rest.Dy()*3/5)
	signals, events := splitColumns(bottom, body.Dx()*3/5)
	return append(places, place{p.curve, curve}, place{p.signals, signals}, place{p.events, events})
}

// signalsLayout is the plotter, over the evidence for one pair.
//
//	╭ Signals ──────────────────────────╮
//	╰───────────────────────────────────╯
//	╭ Correlation ───────╮╭ Lag over ti…╮
//	╰────────────────────╯╰─────────────╯
func (p *pages) signalsLayout(body image.Rectangle) []place {
	if max(len(p.snap.Channels), len(p.snap.Past.Names)) < 2 {
		return []place{{p.plotter, body}}
	}
	signals, bottom := splitRows(body, body.Dy()-clamp(body.Dy()/3, min(body.Dy()/2+1, 13), 20))
	curve, track := splitColumns(bottom, body.Dx()*3/5)
	return []place{{p.plotter, signals}, {p.curve, curve}, {p.track, track}}
}

// suppressionLayout is every channel's filter, and one of them at work.
//
//	╭ Suppression ──────────────────────╮
//	╰───────────────────────────────────╯
//	╭ Estimate ──────────╮╭ Other δ ────╮
//	╰────────────────────╯╰─────────────╯
func (p *pages) suppressionLayout(body image.Rectangle) []place {
	table, bottom := splitRows(body, min(max(len(p.snap.Channels)+3, 5), body.Dy()/2))
	estimate, alternatives := splitColumns(bottom, body.Dx()-clamp(body.Dx()*9/20, 20, 50)-3)
	return []place{{p.suppression, table}, {p.estimate, estimate}, {p.alternatives, alternatives}}
}

// linksLayout is the tree, or else the pair that was opened from it.
//
//	╭ Correlation ──────────────────────╮
//	╰───────────────────────────────────╯
//	╭ Signals ───────────╮╭ Lag over ti…╮
//	╰────────────────────╯╰─────────────╯
func (p *pages) linksLayout(body image.Rectangle) []place {
	if !p.links.opened {
		return []place{{p.links, body}}
	} else if body.Dy() < 24 {
		return []place{{p.curve, body}}
	}
	curve, bottom := splitRows(body, body.Dy()*3/5)
	signals, track := splitColumns(bottom, body.Dx()*3/5)
	return []place{{p.curve, curve}, {p.signals, signals}, {p.track, track}}
}

// sourcesLayout is the input's health.
//
//	╭ Sources ──────────────────────────╮
//	╰───────────────────────────────────╯
//	╭ Raw lines ────────────────────────╮
//	╰───────────────────────────────────╯
//	╭ Events ───────────────────────────╮
//	╰───────────────────────────────────╯
func (p *pages) sourcesLayout(body image.Rectangle) []place {
	sources, rest := splitRows(body, min(len(p.snap.Sources)+5+2*len(p.snap.troubles()), body.Dy()/2))
	lines, events := splitRows(rest, rest.Dy()/2)
	return []place{{p.sources, sources}, {p.lines, lines}, {p.events, events}}
}

func splitRows(r image.Rectangle, rows int) (top, bottom image.Rectangle) {
	top, bottom = r, r
	top.Max.Y, bottom.Min.Y = r.Min.Y+rows, r.Min.Y+rows
	return top, bottom
}

func splitColumns(r image.Rectangle, columns int) (left, right image.Rectangle) {
	left, right = r, r
	left.Max.X, right.Min.X = r.Min.X+columns, r.Min.X+columns
	return left, right
}
