// Package align puts channels on one clock without inventing or hiding a lag.
//
// A Timeline merges streams into rows in time order. Each stream's rows wait in
// one queue and pass these stages, each with its own file and state:
//
//	opening   what kind of clock is this, and is it running in real time?
//	counting  rows without stamps are numbered
//	repair    wild stamps, midnight, counter wraps, reboots
//	order     late rows are sorted in
//	forward   or, if they go on over a link, barely waited for
//	spread    rows that share a coarse stamp are spaced out
//	settle    the timeline's clock and tick are chosen
//	relate    the streams' clocks are tied to it, then or when they join
//	host      live clocks are mapped onto the host's
//	envelope  by the least delays of the last minutes, where there are stamps
//	stride    a sender that was taken for a recording may yet prove live
//	delivery  each stream shows how late its rows can be
//	merge     the earliest row of all goes next, once the barrier allows
//	haste     rows that have become much faster than the tick are noticed
//
// A Grid then resamples those rows onto ticks.
//
// Fields of unexported types are capitalised where a checkpoint stores them.
package align
