// Package metrics serves a monitor's snapshot to Prometheus.
package metrics

import (
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/lagtop/lagtop/internal/lags/finding"
	"github.com/lagtop/lagtop/internal/view"
)

// maxPairs caps the series, as pairs grow with the square of the channels.
const maxPairs = 200

func handler(snapshot func() *view.Snapshot) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.CollectorFunc(func(out chan<- prometheus.Metric) { collect(out, snapshot()) }))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError}))
	return mux
}

// series emits metrics that share their labels.
type series struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

// emit leaves out a figure that is unknown.
func (s series) emit(name string, value float64, help string) {
	if math.IsNaN(value) {
		return
	}
	kind := prometheus.GaugeValue
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	s.out <- prometheus.MustNewConstMetric(prometheus.NewDesc("lagtop_"+name, help, nil, s.labels), kind, value)
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func collect(out chan<- prometheus.Metric, s *view.Snapshot) {
	confirmed := slices.IndexFunc(s.Pairs, func(f finding.Finding) bool { return f.Verdict != finding.Confirmed || f.Ended })
	if confirmed < 0 {
		confirmed = len(s.Pairs)
	}
	channels := labels(s.Channels, func(c view.Channel) string { return c.Name })
	sources := labels(s.Sources, func(in view.Source) string { return in.Name })
	whole := series{out: out}
	whole.emit("ticks_total", float64(s.Ticks), "Ticks analysed.")
	whole.emit("confirmed_pairs", float64(confirmed), "Confirmed pairs, including those past the cap on series.")
	whole.emit("warnings", float64(len(s.Warnings)), "Standing warnings, such as a checkpoint that cannot be saved.")
	if t := s.Simulated; t != nil {
		whole.emit("dkf_simulated_packets_total", float64(t.Packets), "Packets that one sender of the filtered channels would have sent.")
		whole.emit("dkf_simulated_bytes_total", float64(t.Bytes), "Bytes of their frames.")
	}
	whole.emit("screening", truth(s.Screening != nil), "1 while the channels are too many for every pair to be judged.")
	if s.Screening != nil {
		whole.emit("screening_candidates", float64(s.Screening.Candidates), "Pairs that screening has picked to be judged.")
		whole.emit("screening_crowded_channels", float64(len(s.Screening.Crowded)), "Channels that have had a likely partner for which there was no place.")
	}
	for _, f := range s.Pairs[:min(confirmed, maxPairs)] {
		pair := series{out, prometheus.Labels{"leader": channels[f.Leader], "follower": channels[f.Follower]}}
		pair.emit("lag_seconds", s.Timebase.SecondsOf(f.Lag), "Time by which the follower trails the leader.")
		pair.emit("lag_ticks", float64(f.Lag), "Ticks by which the follower trails the leader.")
		pair.emit("correlation", f.R, "Pearson's r at the lag.")
		if r := f.Response; r != nil {
			pair.emit("gain", r.Gain.Value, "Change that the follower settles at, for one unit of the leader.")
			pair.emit("dead_time_seconds", r.DeadTime.Value*s.Timebase.SecondsOf(1), "Time before the follower starts to respond.")
			pair.emit("dead_time_ticks", r.DeadTime.Value, "Ticks before the follower starts to respond.")
			pair.emit("time_constant_seconds", r.TimeConstant.Value*s.Timebase.SecondsOf(1), "Further time to 63% of the change.")
			pair.emit("time_constant_ticks", r.TimeConstant.Value, "Further ticks to 63% of the change.")
		}
	}
	for i, c := range s.Channels {
		channel := series{out, prometheus.Labels{"channel": channels[i]}}
		channel.emit("samples_total", float64(c.Samples), "Values read.")
		channel.emit("channel_silent", truth(c.Silent), "1 while the channel has stopped.")
		channel.emit("channel_stuck", truth(c.Stuck), "1 while the channel repeats one value, though it always moved.")
		if d := c.DKF; d != nil {
			channel.emit("dkf_delta", d.Delta, "The bound in force, in the channel's unit.")
			channel.emit("dkf_updates_total", float64(d.Sent), "Samples that the filter had to send.")
			channel.emit("dkf_suppression_ratio", 1-float64(d.Sent)/float64(d.Samples), "Share of all samples that was not sent.")
		}
	}
	for i, in := range s.Sources {
		source := series{out, prometheus.Labels{"source": sources[i]}}
		source.emit("source_up", truth(in.State == view.Reading || in.State == view.Following), "1 while the source is open.")
		source.emit("source_bytes_total", float64(in.Bytes), "Bytes read.")
		source.emit("source_lines_total", float64(in.Lines), "Lines or frames read.")
		source.emit("source_received_total", float64(in.Received), "Lines or frames that were used, skipped or dropped.")
		source.emit("source_used_total", float64(in.Used), "Lines or frames that gave samples or told their layout.")
		source.emit("source_skipped_total", float64(in.Skipped), "Lines or frames that could not be read.")
		source.emit("source_dropped_total", float64(in.Dropped), "Lines or frames that were lost before they could be read.")
		source.emit("source_late_total", float64(in.Late), "Rows whose time had no place on the timeline.")
		source.emit("source_gaps_total", float64(in.Gaps), "Breaks in the stream.")
		if in.Link != "" {
			source.emit("dkf_packets_total", float64(in.Traffic.Packets), "Packets that a DKF link has carried.")
			source.emit("dkf_bytes_total", float64(in.Traffic.Bytes), "Bytes of their frames.")
		}
	}
}
