// Package finding turns BRAID's curves into findings: a lag, the evidence for
// it, a verdict, and the words that state it.
//
// # Method
//
//  1. Nominate. The peaks of BRAID's curve are the nominees. So are the peaks
//     in the correlation of each level's latest changes.
//  2. Weigh. The evidence is in the changes, which drift does not share. They
//     are soft-limited, so that no one spike decides. Their correlation is
//     tested with Bartlett's variance, widened when both channels are lively at
//     the same times, and with a Poisson tail when they move in separate
//     events. A level worth fewer than 10 independent values is ignored, and so
//     is a match that repeats a period away, or a slow one that fades without a
//     fifth of its ticks. If both channels ring, the test is repeated on what
//     an autoregression of order 16 leaves of each, against a bar 20 times
//     higher.
//  3. Allow for the search. A pair needs p < 0.001 after correction for the
//     levels and lags tried. Above 10 channels it needs p < 0.05 / pairs, so
//     that the chance of any false confirmation stays under 5%. A peak between
//     half the threshold and the threshold needs a p 20,000 times smaller.
//  4. Refine. Each nominee is followed down the levels of a bounded history, to
//     the tick.
//  5. Choose. Of the peaks with evidence the tallest wins. Between rivals on
//     the two sides of 0, the channel that better predicts the other leads. The
//     onset is the delay at which the leader best predicts the follower beyond
//     the follower's own last three values.
//  6. Look behind lag 0. Shared noise is a spike or a kink at 0 on a broad
//     hill. It is no evidence; the lag is the hill's top, on the finest level
//     where that is smooth. In a loop, each channel's older values tell against
//     its next change. The plant's input is the one whose own surprises show in
//     the other a dead time later.
//  7. Fit the response, which may add evidence of its own. It replaces a peak
//     that it does not account for, unless the peak has the better evidence.
//     Where there is no peak, as after one step, the lag is the time to go half
//     way.
//  8. Follow through time. The lag has moved if two stretches each reject the
//     other's lag, in the values and in the changes, or if three or more agree
//     on a lag outside the range. A move shows as far back as a history
//     resolves the lag to a sixteenth. The link has ended if, since the
//     likeliest moment, under a fifth of the follower's answer is left, by six
//     standard errors, and no other lag has evidence. That takes 256 ticks and
//     four lags at the least.
//  9. Place between ticks. The fine lag lies between the tips of a parabola and
//     a tent through the top three values of r. Its interval holds both, plus a
//     jackknife over eight stretches. If the range is wider than two ticks,
//     that is the interval. Where a channel is interpolated, both grow by a
//     fifth of its spacing each way; where its reading is repeated until the
//     next poll, by half.
//  10. List other paths: peaks of the changes that fall away on both sides, and
//     that neither channel's likeness to itself explains. They lie four ticks
//     or more from the first, and have half the threshold's r.
//
// # Work
//
// Work is bounded by counts, not by time, so that findings depend on the
// samples alone. Each pair gets less of it as channels multiply. Responses go
// first to drivers, which are never left out, then to confirmed pairs and those
// with a channel that jumps.
//
//	channels   finest history  changes weighed  stretches  cells in a fit  fits
//	up to 4    131,072         4,096            12         8,192           all
//	up to 32   65,536          4,096            12         4,096           32
//	up to 64   32,768          2,048            3          2,048           64
//	up to 128  16,384          2,048            3          2,048           64
//	up to 256  8,192           1,024            3          2,048           channels/2
//	more       4,096           1,024            3          2,048           channels/2
//
// Past Config.Unscreened channels, package screen picks the pairs that are
// judged. They get the effort of the last row, and the bar of all pairs.
//
// # Events
//
// A pair is announced at once on strong evidence, and otherwise when it has
// been confirmed for 128 ticks and two lags. So is a direct link, and a lag
// that lies 5% or more outside its range. A loss takes four times as long, and
// each loss makes the next slower, so that a marginal pair does not flap.
package finding
