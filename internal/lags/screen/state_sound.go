package screen

import "slices"

// sound reports whether every index is in range, and the bulk of the length that is described.
func (s *savedScreen) sound(bulk int) bool {
	levels := s.Config.levels()
	if s.Channels < 0 || s.Channels > bulk || s.QuietSince < 0 || s.QuietSince > s.Ticks || s.Ticks > 2*maxTicks || len(s.Pages) != levels || len(s.Sums) != len(s.Candidates) {
		return false
	}
	bytes := int64(levels * s.Channels * 8 * (blockCells + 1))
	for _, p := range slices.Concat(s.Pages...) {
		if bytes += int64(p.Channels * blockBytes); p.Channels < 0 || p.Channels > s.Channels {
			return false
		}
	}
	for i, c := range s.Candidates {
		if !s.soundMatch(c.Match) || len(s.Sums[i]) != levels || i > 0 && comparePairs(s.Candidates[i-1].Match, c.Match) >= 0 {
			return false
		}
		for level, sums := range s.Sums[i] {
			_, width := s.Config.probes(level)
			bytes += int64(len(sums.From)*2*width) * probeBytes
		}
	}
	unknown := func(channel int) bool { return channel < 0 || channel >= s.Channels }
	return bytes == int64(bulk) && !slices.ContainsFunc(s.Crowded, unknown) && !slices.ContainsFunc(s.Pending, func(l *look) bool { return !s.soundLook(l) })
}

func (s *savedScreen) soundMatch(m Match) bool {
	return m.First >= 0 && m.First < m.Second && m.Second < s.Channels && m.Level >= 0 && m.Level < s.Config.levels()
}

func (s *savedScreen) soundLook(l *look) bool {
	f := l.Frame
	if f.Level < 0 || f.Level >= s.Config.levels() || f.Words < 2 || f.Words > mostWords || f.Words%2 != 0 ||
		f.Reach < 1 || f.Reach > min(longestShift, 16*f.Words+1) || f.Reach%2 != 1 || len(l.Sketches) > s.Channels {
		return false
	}
	misshapen := func(k sketch) bool {
		return len(k.Surprises) > 0 && (len(k.Surprises) != f.length() || len(k.Signs) != 2*f.Reach+1+f.Words ||
			len(k.Steps) > mostSteps || slices.ContainsFunc(k.Steps, func(s step) bool { return s.At < 0 || int(s.At) >= f.length() }))
	}
	return !slices.ContainsFunc(l.Sketches, misshapen) && !slices.ContainsFunc(l.Matches, func(m Match) bool { return !s.soundMatch(m) })
}
