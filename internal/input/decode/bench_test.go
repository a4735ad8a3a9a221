package decode

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"
)

// BenchmarkFeed reads lines of eight channels in chunks of about 1 MiB. With
// -cpu 1, the figures are CPU time.
func BenchmarkFeed(b *testing.B) {
	for _, c := range []struct{ name, begin, cell, joint, end string }{
		{"csv", "", "%.6[2]f", ",", ""},
		{"csv-iso", "«2006-01-02T15:04:05.000Z»,", "%.6[2]f", ",", ""},
		{"csv-17-digits", "", "%[2]v", ",", ""},
		{"spaces", "", "%10.4[2]f", " ", ""},
		{"labelled", "", "ch%d:%.3f", ",", ""},
		{"labelled-utf8", "", "ch%d: %.3f °C", ", ", ""},
		{"json", `{"time":"«iso»",`, `"ch%d":%.3f`, ",", "}"},
		{"influx", "rig,id=2 ", "ch%d=%.3f", ",", " «unix»"},
	} {
		b.Run(c.name, func(b *testing.B) {
			const lines, channels = 10_000, 8
			rng := rand.New(rand.NewPCG(1, 1))
			var chunk []byte
			for l := range strings.Lines(render(c.begin+"\x00"+c.end, lines, 10*time.Millisecond)) {
				cells := make([]string, channels)
				for i := range cells {
					cells[i] = fmt.Sprintf(c.cell, i, 10*rng.NormFloat64())
				}
				chunk = append(chunk, strings.Replace(l, "\x00", strings.Join(cells, c.joint), 1)...)
			}
			d, r := New(Options{}), &result{}
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				r.Reset()
				if err := d.Feed(&r.Batch, chunk, math.NaN()); err != nil || len(r.Values) < (lines-1)*channels {
					b.Fatal(r.finish(d).summary())
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/lines/channels, "ns/cell")
			b.ReportMetric(float64(b.N)*lines/b.Elapsed().Seconds(), "lines/s")
		})
	}
}

// BenchmarkDetect surveys a file of 64 channels and reads its first lines.
func BenchmarkDetect(b *testing.B) {
	input := render("«iso»"+strings.Repeat(",«a»,«b»", 32), 4000, time.Second)
	for b.Loop() {
		if r := decodeAll(input[:len(input)/10], Options{Survey: survey(b, input, Options{})}); len(r.channels) != 64 {
			b.Fatal(r.summary())
		}
	}
}

// BenchmarkOpenFiles reports what each of many surveyed files holds while it waits to grow.
func BenchmarkOpenFiles(b *testing.B) {
	input := "time,v\n" + render("«s»,«a»", 1000, time.Second)
	o := Options{Survey: survey(b, input, Options{}), FromStart: true}
	heap := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapAlloc)
	}
	var open []*Decoder
	before := heap()
	for b.Loop() {
		d, r := New(o), &result{}
		if err := d.Feed(&r.Batch, []byte(input), math.NaN()); err != nil || d.auditor == nil {
			b.Fatal(r.finish(d).summary())
		}
		open = append(open, d)
	}
	b.ReportMetric((heap()-before)/float64(len(open)), "B/file")
	runtime.KeepAlive(open)
}
