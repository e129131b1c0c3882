// Package flow follows the law of a reversible chain through time, continuous or discrete.
//
// A metastable chain needs times like 1e24, at which neither stepping nor an ordinary
// eigendecomposition gives a single digit. Two methods do, because neither subtracts rates:
//
//   - [Every] squares the dense kernel, and so follows every start at once. Each entry of a product
//     is a sum of positive terms, and the rows are brought back to a sum of 1, so the errors of
//     the squarings add up instead of doubling. [Sparing] does so in less memory.
//   - [One] follows one start on a sparse chain. It crosses a long time by a polynomial in the
//     resolvent σ(σ + I - M)⁻¹, a stochastic matrix that subtraction-free elimination applies.
//
// A [Relaxation] gives the same laws as [One] at a list of times, and shares the work among them.
//
// Laws are vectors of probabilities, never scaled by √π, so their errors are small in total
// variation even from a start where π is 1e-1000. [Pointwise] goes on to make them small
// beside each probability, and says where it could not. [Density] makes them small beside π.
package flow
