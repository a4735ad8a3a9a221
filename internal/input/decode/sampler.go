package decode

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
)

// runs keeps evenly spaced runs of however many lines it is given, and the last.
type runs struct {
	windows [][]scan.Line
	tail    []scan.Line
	// Every 2^halvings-th run is kept.
	seen     int64
	halvings uint8
}

func (r *runs) add(l scan.Line) {
	at, wanted := r.seen, r.gap() == 0
	r.seen++
	switch {
	case !wanted:
		// The last line tells most about the dates, so it is always at hand.
		if len(r.tail) == 0 {
			r.tail = []scan.Line{{}}
		}
		l.Text = append(r.tail[0].Text[:0], l.Text...)
		r.tail[0] = l
	case at%windowLines == 0 && len(r.windows) == 2*surveyWindows:
		for i := range surveyWindows {
			r.windows[i] = r.windows[2*i]
		}
		r.windows, r.halvings = r.windows[:surveyWindows], r.halvings+1
		fallthrough
	case at%windowLines == 0:
		r.windows = append(r.windows, nil)
		fallthrough
	default:
		n := len(r.windows) - 1
		r.windows[n], r.tail = append(r.windows[n], l.Clone()), r.tail[:0]
	}
}

// gap is how many lines come before the next that is kept.
func (r *runs) gap() int64 {
	period := int64(windowLines) << r.halvings
	if at := r.seen % period; at >= windowLines {
		return period - at
	}
	return 0
}

func (r *runs) later() []scan.Line { return append(slices.Concat(r.windows...), r.tail...) }

// sampler keeps a file's first records, and runs of the rest.
type sampler struct {
	head []scan.Line
	runs
	count  int64
	last   int64 // the number of the last line
	sought bool

	// marked is the captions, each with the records round it.
	captions captions
	marked   []scan.Line
	previous scan.Line
	owed     int // records still to be marked
}

func (s *sampler) add(l scan.Line) {
	if scan.IsFiller(l.Text) {
		return
	}
	s.count, s.last = s.count+1, l.Number
	if s.mark(l); s.count <= detect.SampleLines {
		s.head = append(s.head, l.Clone())
	} else {
		s.runs.add(l)
	}
}

// seek replaces the runs with ones from between two offsets.
func (s *sampler) seek(file io.ReaderAt, clean func([]byte) []byte, from, to int64, lineBytes int) error {
	buffer := make([]byte, min(int64(min(lineBytes, scan.MaxLine/16)+16)*(windowLines+2), max(0, to-from)/surveyWindows))
	s.windows, s.tail, s.sought = s.windows[:min(len(s.windows), 4)], nil, true
	for i := int64(0); i <= surveyWindows; i++ {
		n, err := file.ReadAt(buffer, from+(to-int64(len(buffer))-from)*i/surveyWindows)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		texts := bytes.FieldsFunc(buffer[:n], func(r rune) bool { return r == '\n' || r == '\r' })
		var window []scan.Line
		for j := 1; j < len(texts)-1; j++ { // the first and the last are cut
			window = append(window, scan.Line{Text: bytes.Clone(clean(texts[j])), Arrival: math.NaN()})
		}
		s.windows = append(s.windows, window)
	}
	return nil
}

func (s *sampler) survey() Survey {
	out := Survey{Done: true}
	later, size := s.later(), 0
	for _, l := range later {
		size += len(l.Text)
	}
	var kept []scan.Line
	for i, l := range later {
		if i/2%(1+size/sampleBytes) == 0 && len(l.Text) < sampleBytes {
			kept = append(kept, l)
		}
	}
	var run [][]byte
	for i, l := range kept {
		if run = append(run, l.Text); i+1 == len(kept) || kept[i+1].Number != l.Number+min(l.Number, 1) {
			out.Lines, run = append(out.Lines, SurveyLine{string(bytes.Join(run, []byte{'\n'})), kept[i+1-len(run)].Number}), nil
		}
	}
	return out
}
