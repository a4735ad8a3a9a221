package oscillation

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lagtop/lagtop/internal/fft"
)

const (
	// A window of each level is searched for periods that fit into it fewestCycles
	// times or more, so that each period is tried over short spans and long.
	windowCells, windowsPerLevel = 512, 4
	fewestCycles                 = 6
	// shortestPeriod is in cells.
	shortestPeriod = 4
	// prominence is how far a peak's power must stand above the median on each side.
	prominence = 30
	// A peak with less of the tallest one's power may be only its leakage.
	leastShare = 0.01
)

// line is a peak in a channel's spectrum.
type line struct {
	period, amplitude float64
	// cycles is how many the window held, which sets the period's precision.
	cycles float64
}

// spectrum is the periodogram of a window's changes, in which drift does not
// leak over everything else.
type spectrum struct {
	tapers                map[int][]float64 // by length
	changes               [windowCells]float64
	power                 [windowCells/2 + 1]float64
	coefficients, scratch [windowCells/2 + 1]complex128
}

func (s *spectrum) taper(n int) []float64 {
	if s.tapers == nil {
		s.tapers = map[int][]float64{}
	}
	taper := s.tapers[n]
	for i := len(taper); i < n; i++ {
		taper = append(taper, 1-math.Cos(2*math.Pi*(float64(i)+0.5)/float64(n)))
	}
	s.tapers[n] = taper
	return taper
}

// lines returns a channel's peaks, slowest first.
func (s *spectrum) lines(p past, windows int) (lines []line) {
	for level := range p.Levels() {
		_, cells := p.cells(level)
		for w := 0; w < windows && len(cells) > fewestCycles*shortestPeriod; w++ {
			from := max(0, len(cells)-windowCells-1)
			if s.take(cells[from:]) {
				lines = s.peaks(lines, level, len(cells)-from-1)
			}
			cells = cells[:from]
		}
	}
	// Of the sightings of one period, the loudest is from the window that it fills best.
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(b.amplitude, a.amplitude) })
	var distinct []line
	for _, l := range lines {
		if !slices.ContainsFunc(distinct, func(d line) bool { return math.Abs(d.period/l.period-1) < max(0.04, 1/min(d.cycles, l.cycles)) }) {
			distinct = append(distinct, l)
		}
	}
	slices.SortFunc(distinct, func(a, b line) int { return cmp.Compare(b.period, a.period) })
	return distinct
}

// take computes the power of the cells' changes, unless most are missing.
func (s *spectrum) take(cells []float64) bool {
	n := len(cells) - 1
	taper := s.taper(n)
	var sum, weight float64
	for i, w := range taper {
		if change := cells[i+1] - cells[i]; !math.IsNaN(change) {
			sum, weight = sum+w*change, weight+w
		}
	}
	if weight < float64(n)/3 {
		return false
	}
	clear(s.changes[:])
	mean, scale := sum/weight, 2/weight
	for i, w := range taper {
		if change := cells[i+1] - cells[i]; !math.IsNaN(change) {
			s.changes[i] = scale * w * (change - mean)
		}
	}
	fft.Real(s.coefficients[:], s.scratch[:], s.changes[:])
	for k, c := range &s.coefficients {
		s.power[k] = real(c)*real(c) + imag(c)*imag(c)
	}
	return true
}

// peaks appends the lines of the latest window, which held n changes.
func (s *spectrum) peaks(lines []line, level, n int) []line {
	power, padding := s.power[:], float64(windowCells)/float64(n)
	last, lobe := windowCells/shortestPeriod+1, int(math.Round(2*padding))
	if level == 0 { // Too fast to report, but it may have aliases.
		last = len(power) - lobe - 2
	}
	floor := leastShare * floats.Max(power)
	for k := int(fewestCycles * padding); k <= last; k++ {
		if power[k] <= floor || power[k] <= power[k-1] || power[k] < power[k+1] {
			continue
		}
		// A period that wanders makes a peak whose width goes with its frequency.
		near := max(lobe, k/12)
		far := near + min(max(k/3, 2*lobe), 12*lobe)
		bar := power[k] / prominence
		if !mostlyBelow(power[max(1, k-far):k-near+1], bar) || !mostlyBelow(power[min(k+near, len(power)-1):min(k+far+1, len(power))], bar) {
			continue
		}
		before, top, after := math.Sqrt(power[k-1]), math.Sqrt(power[k]), math.Sqrt(power[k+1])
		frequency := (float64(k) + (after-before)/(2*(2*top-before-after))) / windowCells
		lines = append(lines, line{
			period: math.Ldexp(1/frequency, level), cycles: frequency * float64(n),
			amplitude: top / (2 * math.Sin(math.Pi*frequency)),
		})
	}
	return lines
}

func mostlyBelow(values []float64, bar float64) bool {
	below := 0
	for _, v := range values {
		if v < bar {
			below++
		}
	}
	return 2*below > len(values)
}
