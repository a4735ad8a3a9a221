// Package response fits first order plus dead time to a follower and its
// leaders:
//
//	gain × exp(−dead time × s) ÷ (1 + time constant × s)
//
// with each leader held between ticks. It is pure, and its work is bounded by
// the length of the series.
//
// # Method
//
//  1. Glance. Both sides go through an autoregressive filter that whitens the
//     follower. One cross-correlation then scores every dead time, with time
//     constants that double. This settles the direction, in favour of a channel
//     that only jumps, and stops most unrelated pairs. A sharp, symmetric peak
//     is a pure delay and needs no glance.
//  2. Fit by Levenberg–Marquardt, with the filter refitted to the residual. A
//     decay at the start stands for a plant that was not at rest; it is left
//     out when the only step comes at the very start. The model runs through
//     gaps, and rows are skipped where the follower is missing or has a lone
//     wild value, or where a long gap hides the leader.
//  3. Fit again, unfiltered. If that leaves under 0.6 of the residual, the
//     plant is not first order and this fit is given. Under 0.9, the intervals
//     hold both fits.
//  4. Intervals are sandwich estimates on Haar's transform, with one noise
//     variance an octave. Each octave counts only the degrees of freedom that
//     the fit left it, and Student's t takes Satterthwaite's. They widen by a
//     tenth for the fitted filter, and further for a coarse sensor's rounding,
//     averaged cells and interpolated samples.
//  5. Weigh. With three or more uneven switches and a fit above 0.9, each
//     switch is moved to every other tick. One that fits best where it really
//     is earns the logarithm of the share of places that do as well. The best
//     is dropped, since the dead time was free to match it, and the rest are
//     combined by Fisher's method. A dead time that is long for the gaps pays
//     for the shifts that it tried.
package response
