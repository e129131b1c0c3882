// Package vector gives a loop a second body, which runs [lir.Lanes] rounds at once.
//
// The new body runs first, for as long as that many rounds are left, and the loop itself then does the rest.
// The new body has no effect until its very end, where it stores and accumulates in the order of the rounds.
// So whenever it meets something unusual, such as a failing check, a break or two slices that overlap, it
// simply gives up, and the loop itself goes on from the same round. Results are the same to the bit.
//
// A value is uniform if it is the same in all lanes, and is then computed once. Uniform branches and inner
// loops stay as they are. Both arms of any other branch are computed, under masks. That is safe because each
// load that could fault follows a check or a cold branch, and these are tested in every lane.
package vector
