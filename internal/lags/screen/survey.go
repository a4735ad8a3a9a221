package screen

import "slices"

// Survey closes every level with a look at the cells since its milestone. After one, a
// Selection depends on the ticks alone. It changes nothing that the Screen will admit.
type Survey struct {
	screen *Screen
	// level is the next to close, and taken says that its look has begun.
	level int
	taken bool
}

// Survey starts one.
func (s *Screen) Survey() *Survey { return &Survey{screen: s} }

// TakingOver reports whether the past that the Screen began with has yet to be looked at,
// so that a Selection would lack the pairs that were known.
func (s *Screen) TakingOver() bool { return len(s.pending) > looksPerMilestone && !s.Idle() }

// Step works until stop says so, and reports whether the survey is done.
func (v *Survey) Step(stop func() bool) bool {
	s := v.screen
	for s.Work(stop) {
		if v.level == len(s.levels) {
			return true
		}
		if !v.taken {
			s.close(v.level)
			v.taken = true
		}
		if l := s.closing[v.level]; l != nil && !l.work(stop) {
			return false
		}
		if v.level, v.taken = v.level+1, false; v.level < len(s.levels) && stop() {
			return false
		}
	}
	return false
}

// close begins a look at a level, unless one already ends at its latest cell.
func (s *Screen) close(level int) {
	current := func(l *look) bool { return l != nil && l.Frame.Level == level && l.Frame.End == s.ticks>>level }
	if slices.ContainsFunc(s.pending, current) {
		s.closing[level] = nil
	} else if !current(s.closing[level]) {
		s.closing[level] = newLook(s.Histories, level)
	}
}

// Selection returns the candidates, with the matches of the looks that are done but
// not yet admitted.
func (s *Screen) Selection() Selection {
	looks := slices.DeleteFunc(slices.Concat(s.pending, s.closing), func(l *look) bool { return l == nil || !l.done() })
	if last, places := s.lastSelection, s.config.Places(s.channels); last == nil || last.places != places || !slices.Equal(last.looks, looks) {
		s.lastSelection = &selected{s.followed.with(looks, s.ticks/stride*stride, places), looks, places}
	}
	return s.lastSelection.Selection
}

// selected is a Selection and what it was made of, which holds until the next milestone.
type selected struct {
	Selection
	looks  []*look
	places int
}
