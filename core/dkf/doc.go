// Package dkf is the Dual Kalman Filter of Jain, Chang and Wang (SIGMOD 2004).
//
// A [Source] beside the sensor and a [Server] far away run the same predictor.
// The source sends an update only when the prediction misses the reading by
// more than δ, so every value that the server publishes is within δ of its
// reading. The halves share nothing but updates, which must arrive whole and in
// order, and they compute the same bits on every processor.
//
// A [Group] ties several sources into one vector reading. [VectorSource] and
// [VectorServer] run a model given as matrices.
//
// No type here is safe for concurrent use.
//
// # The auto model
//
// The source sees every reading, so it rehearses several predictors and scores
// each by the updates that it would lately have needed: hold, smoothed (a running
// mean), linear, damped (a fading slope), resonant (an autoregression on the last
// four changes) and seasonal (a profile that both halves learn from published
// values). An update carries the winner's whole state. The source finds a period
// in the autocorrelation of the changes. Models count readings, not seconds, so
// missing ones shift a period's phase.
//
// No predictor can always beat a deadband, but one runs beside the filter, and
// its value is sent whenever the allowance of 1.01 times its updates plus 8 is
// spent. A restart or a new δ forces an update, which counts against both.
// Smooth, periodic and ringing signals gain; where the noise is larger than δ,
// no prediction can. A source that may wait gains there too: see [Source.StepAhead].
//
// # Where this differs from the paper
//
//   - As printed, the filter can break its bound: after an update, the corrected
//     estimate may still be more than δ from the reading. Here the server publishes
//     the update's value itself.
//   - The paper's baseline is a cache of total width δ, so ±δ/2, which flatters the
//     filter. Against a deadband of ±δ, Constant is no better and often worse.
//   - In its example 1 the paper saves about 75% at δ = 3, and Linear saves 97%. That
//     depends on the length of the runs, which it leaves out, and on the noise:
//     Q = R = 0.05 as there, but slopes are per reading, not per second.
//   - In example 2 its ω = 18/π aliases to a period of 11.4 hours, and its equation 17
//     must be told the phase. Sinusoidal takes the period and finds the phase.
//   - In example 3 the saving comes from the smoothing, not from the model, and most
//     raw readings lie outside the bound.
//
// "go run ./internal/tools/dkfexamples" repeats the three examples.
package dkf
