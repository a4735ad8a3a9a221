// Package screen finds the few pairs worth following among thousands of channels, and
// keeps BRAID's sums for those alone. It has no I/O, clock or global state.
//
// # Looks
//
// All pairs share one bounded history of each channel, on levels of averages over 1, 2,
// 4… ticks (histories.go). A look compares every pair on the latest 1,024 cells of one
// level, at shifts of up to 127 cells either way (look.go):
//
//  1. Each channel's changes are clipped, and whitened with an autoregression of order 8
//     (sketch.go). Flat channels drop out, and a near copy of an earlier channel is
//     represented by it (copies.go).
//  2. The signs of what is left are compared by counting bits (scan.go).
//  3. Signs say little of a channel that moves in a few steps, so the times of its largest
//     changes are compared too (steps.go).
//  4. Each channel's best leads are checked on the whitened changes themselves.
//
// A milestone comes every 1,024 ticks, and begins two looks: at level 0, and at the
// level whose turn it is. Every level is so covered from end to end, at a constant cost a
// tick. A look's matches are admitted at the next milestone, so the work can be spread over the
// time between without changing the result. A Survey closes the gap to the latest tick.
//
// # Places
//
// An admitted pair's sums are filled in from the histories (sums.go). Places go round
// the channels: each one's best partner, then its second best, and so on, with lag 0
// counted apart. Copies get the places that are left (candidates.go). A candidate is
// tried from time to time, and gives up its place if it has no evidence and the sketches
// no longer match it.
//
// Screening only decides what is judged. It makes no confirmation likelier, provided that
// the bar is set for all pairs and not for the candidates.
package screen
