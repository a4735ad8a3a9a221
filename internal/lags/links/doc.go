// Package links tells direct links from chains and common causes, among pairs
// of channels that are known to be related. Work is bounded by counts, so the
// answer depends on the samples alone.
//
// # Method
//
//  1. Take changes, of the latest 32,768 cells that the history holds. A cell
//     is a tick, or the mean of several if the ticks' changes are mostly noise
//     or the lags exceed 1,887 cells. Gaps of up to four cells are bridged, and
//     a few lone wild values are left out.
//  2. Regress each follower's change on its own last 256 cells and on its
//     parents. The regressors are sums over runs of lags, narrow at a parent's
//     delay and widening to 128 cells after it, so a sluggish response fits as
//     well as a pure delay. All fits come from cross-covariances, taken by FFT.
//  3. Add parents greedily from the channels confirmed with the follower, up to
//     eight terms. A parent's gain is the fall in the logarithm of the residual
//     variance. Over n cells it must exceed both 50/n and 0.002. One that keeps
//     under a tenth of its gain beside the others, and under a third of the
//     largest, is dropped.
//  4. Doubt each parent, as below.
//  5. Explain the other pairs by routes along parents.
//
// A link is left unknown if:
//
//   - Another channel does as well in its place. Near copies explain each other
//     away; routes through them still count.
//   - Two of its follower's parents are a channel and its response, which that
//     explains to 99.9%. Either could be the parent.
//   - Nine tenths of its gain vanish when some amount of white noise is taken
//     out of the other sensors, since a chain's far end helps to see through a
//     noisy middle. Likewise if the other parents' gaps could account for its
//     gain.
//   - The two channels are surprised in the same cell, though the link has a
//     dead time: something unmeasured moves both.
//   - The leader is paired with a channel whose effect on the follower cannot
//     be seen, and which may therefore lie between.
//   - One coincidence could give its gain, or there are under 200 cells.
//
// A round tries at most 4,096 pairs of a follower and a candidate, strongest
// leaders first: up to 64 for each follower, and never fewer than 8.
package links
