package decode

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"

	"github.com/lagtop/lagtop/internal/input/decode/detect"
	"github.com/lagtop/lagtop/internal/input/decode/scan"
	"github.com/lagtop/lagtop/internal/sample"
)

const (
	surveyWindows = 64 // places sampled in a file, at least
	windowLines   = 8  // lines in a row from each
	// A plain file is read through up to this size, and sampled beyond it.
	surveyWhole = 1 << 20
	// maxSurvey bounds the reading of a file in which one cannot seek.
	maxSurvey = 256 << 20
)

// Survey is what a look through a file shows that its first lines do not.
type Survey struct {
	// Unordered says that the rows are newest first, grouped or shuffled.
	Unordered bool
	// Done is set once a file has been surveyed. Lines are then short runs from
	// end to end, which join the first lines as evidence of the layout.
	Done  bool
	Lines []SurveyLine
	// Captions are the keys whose values name the blocks of a table.
	Captions []string `json:",omitempty"`
}

// SurveyLine is a run of lines, joined by LF, with the number of the first, or with
// 0 if that is unknown. One for each line would outweigh a small file.
type SurveyLine struct {
	Text   string
	Number int64
}

// lines returns those that come after a given line.
func (s *Survey) lines(after int64) (lines []scan.Line) {
	for _, run := range s.Lines {
		number := run.Number
		for text := range bytes.SplitSeq([]byte(run.Text), []byte{'\n'}) {
			if number == 0 || number > after {
				lines = append(lines, scan.Line{Text: slices.Clip(text), Number: number, Arrival: math.NaN()})
			}
			number += min(number, 1)
		}
	}
	return lines
}

// SurveyFile looks through a regular file, which may be a container.
// Faults in the text are left for the decoder to report.
func SurveyFile(path string, o Options) (Survey, error) {
	file, err := os.Open(path)
	if err != nil {
		return Survey{}, err
	}
	defer file.Close()
	s, err := sampleFile(file, o, true)
	if err != nil {
		return Survey{}, err
	}
	o.Survey = s.survey()
	rows, d := s.decode(o)
	// Seeking misses the captions, which matter where time starts again.
	if s.sought && len(s.captions.Keys) > 0 && detect.CourseOf(timesOf(rows)).Falls > 0 {
		if all, err := sampleFile(file, o, false); err == nil && len(all.captions.Varied) > 0 {
			s, o.Survey = all, all.survey()
		}
	}
	if o.Survey.Captions = s.chooseCaptions(o); o.Survey.Captions != nil {
		rows, _ = s.decode(o)
	}
	o.Survey.Unordered = outOfOrder(rows) || d.state.reader != nil && d.state.reader.Layout.Sort
	return o.Survey, nil
}

func sampleFile(file *os.File, o Options, maySeek bool) (*sampler, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	s := new(sampler)
	buffered := bufio.NewReader(io.NewSectionReader(file, 0, info.Size()))
	var reader io.Reader = buffered
	large := info.Size() > surveyWhole
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if reader, err = gzip.NewReader(buffered); err != nil {
			return s, nil //nolint:nilerr // reading the file reports it
		}
		large, maySeek = true, false
	} else if text, err := o.unpacked(buffered, io.NewSectionReader(file, 0, info.Size())); err != nil {
		return nil, err
	} else if text != nil {
		reader, large, maySeek = text, true, false
	}
	o.trying = true
	d, trial := New(Options{Encoding: o.Encoding}), New(o)
	d.onLine = s.add
	var none sample.Batch
	buffer := make([]byte, 64<<10)
	for offset := int64(0); offset < maxSurvey; {
		n, err := reader.Read(buffer)
		offset += int64(n)
		if d.Feed(&none, buffer[:n], math.NaN()) != nil || err != nil {
			break
		}
		// Seeking needs records that are lines, in an encoding with no state.
		if large && maySeek && s.count >= detect.SampleLines && d.state.Encoding.Kind == scan.Narrow && !d.state.Joiner.InArray && s.last <= 2*s.count {
			return s, s.seek(file, d.clean, offset, info.Size(), int(offset/s.count))
		}
		// What will be refused for want of numbers is not worth reading through.
		if large && trial.state.reader == nil && trial.state.holding() < sampleBytes && errors.Is(trial.Feed(&none, buffer[:n], math.NaN()), errUnread) {
			break
		}
	}
	_ = d.Finish(&none) // only the lines matter here
	return s, nil
}

// unpacked returns a container's text, or nil for a plain file. A container that
// gives none fails here, so that it is not opened twice to say so.
func (o *Options) unpacked(stream *bufio.Reader, file *io.SectionReader) (io.Reader, error) {
	if o.Unpack == nil {
		return nil, nil
	}
	text := o.Unpack(stream, file, func(string) {})
	if text == nil {
		return nil, nil
	}
	buffered := bufio.NewReader(text)
	if _, err := buffered.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return buffered, nil
}

// decode reads the sample, and gives no rows if it meets an error.
func (s *sampler) decode(o Options) (*sample.Batch, *Decoder) {
	o.trying = true
	d, rows := New(o), new(sample.Batch)
	if d.run(rows, func() {
		for _, l := range s.inOrder() {
			d.onLine(l)
		}
		d.finish()
	}) != nil {
		rows.Reset()
	}
	return rows, d
}

func timesOf(b *sample.Batch) (times []float64) {
	for _, row := range b.Rows {
		times = append(times, row.Time)
	}
	return times
}

// outOfOrder tells rows that need sorting from a clock that jumps, at a reboot,
// at midnight or by mistake, which sorting would only make worse.
func outOfOrder(b *sample.Batch) bool {
	var times []float64
	var fresh []bool // the row begins with a channel not seen before
	seen, calendar := map[int32]bool{}, false
	for i, row := range b.Rows {
		channels := b.Channels[b.Start(i):row.End]
		if row.Clock == sample.NoClock || len(channels) == 0 {
			continue
		}
		times, fresh, calendar = append(times, row.Time), append(fresh, !seen[channels[0]]), row.Clock == sample.Calendar
		for _, channel := range channels {
			seen[channel] = true
		}
	}
	if run := detect.CourseOf(times); run.Falls >= 2 && run.Falls*4 > run.Moves() || run.Falls > run.Rises {
		return true
	}
	if n := len(times); calendar && n > 2 && times[n-1] < times[0] && times[0]-times[n-1] <= 3*(times[1]-times[0]) {
		return true // a ring of rows, whose newest have overwritten its start
	}
	const sustained, year2002, summerTime = 3, 1.01e9, 3600
	for i := 1; i < len(times); i++ {
		before, after := times[max(0, i-sustained):i], times[i:min(len(times), i+sustained)]
		switch back := times[i-1] - times[i]; {
		case back <= 0:
		case fresh[i] && i > 1:
			return true
		case calendar && back > summerTime && times[i] > year2002 && len(before)+len(after) == 2*sustained && slices.Max(after) < slices.Min(before):
			return true
		}
	}
	return false
}
