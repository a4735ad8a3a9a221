// Package offset finds how one recording's clock stands to another's, from a pair
// of channels that saw the same thing.
//
//	log      samples wait on disk, and are averaged over cells of any width on demand
//	slide    on cells of several widths, the whitened changes of every pair are correlated
//	         at every shift, a block at a time, by FFT; the peaks are the nominees
//	follow   from a nominee, a straight line of shift against time is traced through
//	         ever more of the overlap
//	confirm  the pair must be confirmed on that line by the engine that judges every lag,
//	         against a bar raised for the wider search, and no other shift may fit as well
//	refine   the line is fitted on finer and finer cells, and the surest fit is kept
//
// Blocks are short, so that drift cannot smear a peak for long, and coarse cells
// allow for more drift than fine ones. The fit is an early-late discriminator: it
// finds the shift at which the correlation is the same one step to either side, which
// assumes nothing of the peak's shape but symmetry. Its intervals are a jackknife over
// stretches of time, widened by as much as the answer depends on the width of the cells.
//
// A true lag between the two channels cannot be told from an offset.
package offset
