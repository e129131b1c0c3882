package encode

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// A run is a row's filter byte if its length is 0, and otherwise so many dots with the same three bytes.
type run struct {
	rgb    uint32 // the first byte is the lowest
	length uint32
}

// The alphabet of RFC 1951, section 3.2.5, in which bytes stand for themselves.
const (
	endOfBlock  = 256
	symbols     = 286
	longestCopy = 258 / 3 // dots
	longestCode = 15      // bits
)

// A code is a string of bits, the first being the lowest.
type code struct {
	bits   uint32
	length uint
}

// A deflater writes runs as a zlib stream (RFC 1950 and 1951). The only copy that it makes is from the dot
// before, so it need not search for matches, and its time goes with the number of runs and not of bytes.
type deflater struct {
	out     []byte
	pending uint64 // bits that are not yet in out
	used    uint   // how many those are

	runs      []run  // of the block that is not yet written
	sum, sums uint64 // the two halves of the Adler-32 checksum
}

const adlerModulus = 65521

// newDeflater returns a deflater that appends to out.
func newDeflater(out []byte) *deflater {
	const runsInBlock = 1 << 14 // so many make the 150 bytes of a block's header small
	return &deflater{out: append(out, 0x78, 0x01), runs: make([]run, 0, runsInBlock), sum: 1}
}

// startRow adds the byte with which a row begins.
func (d *deflater) startRow(filter byte) {
	d.sum = (d.sum + uint64(filter)) % adlerModulus // no row is long enough to overflow the sums
	d.sums = (d.sums + d.sum) % adlerModulus
	d.push(run{rgb: uint32(filter)})
}

// add adds a run of dots.
func (d *deflater) add(rgb uint32, length int) {
	// Each byte is added to sum, and sum is then added to sums.
	r, g, b, n := uint64(rgb&0xff), uint64(rgb>>8&0xff), uint64(rgb>>16), uint64(length)
	d.sums += n*(3*d.sum+3*r+2*g+b) + 3*(r+g+b)*(n*(n-1)/2)
	d.sum += n * (r + g + b)
	d.push(run{rgb, uint32(length)})
}

func (d *deflater) push(r run) {
	if len(d.runs) == cap(d.runs) {
		d.writeBlock(0)
	}
	d.runs = append(d.runs, r)
}

// finish ends the stream, and returns all the output.
func (d *deflater) finish() []byte {
	d.writeBlock(1)
	d.out = append(d.out, binary.LittleEndian.AppendUint64(nil, d.pending)[:(d.used+7)/8]...)
	return binary.BigEndian.AppendUint32(d.out, uint32(d.sums%adlerModulus<<16|d.sum%adlerModulus))
}

func (d *deflater) write(c code) {
	d.pending |= uint64(c.bits) << (d.used & 63)
	if d.used += c.length; d.used >= 32 {
		d.out = binary.LittleEndian.AppendUint32(d.out, uint32(d.pending))
		d.pending, d.used = d.pending>>32, d.used-32
	}
}

// then returns c followed by next. Together they have at most 32 bits.
func (c code) then(next code) code {
	return code{c.bits | next.bits<<(c.length&31), c.length + next.length}
}

// writeBlock writes the runs in a Huffman code of their own. last is 1 for the last block, and otherwise 0.
func (d *deflater) writeBlock(last uint32) {
	var counts [symbols]int
	var copies [longestCopy + 1]int // by their length in dots
	for _, r := range d.runs {
		if counts[uint8(r.rgb)]++; r.length > 0 {
			counts[uint8(r.rgb>>8)]++
			counts[uint8(r.rgb>>16)]++
			copies[longestCopy] += int((r.length - 1) / longestCopy)
			copies[(r.length-1)%longestCopy]++
		}
	}
	counts[endOfBlock] = 1
	for dots := 1; dots <= longestCopy; dots++ {
		symbol, _ := lengthSymbol(3 * dots)
		counts[symbol] += copies[dots]
	}
	codes := huffman(counts)
	d.writeHeader(last, &codes)

	var copyCodes [longestCopy + 1]code // that of no dots is empty
	for dots := 1; dots <= longestCopy; dots++ {
		symbol, extra := lengthSymbol(3 * dots)
		copyCodes[dots] = codes[symbol].then(extra).then(code{1, 1}) // the distance of 3
	}
	for _, r := range d.runs {
		if d.write(codes[uint8(r.rgb)]); r.length == 0 {
			continue
		}
		d.write(codes[uint8(r.rgb>>8)].then(codes[uint8(r.rgb>>16)]))
		left := r.length - 1
		for ; left >= longestCopy; left -= longestCopy {
			d.write(copyCodes[longestCopy])
		}
		d.write(copyCodes[left])
	}
	d.write(codes[endOfBlock])
	d.runs = d.runs[:0]
}

// writeHeader begins a block with dynamic codes (section 3.2.7). It spells the length of each code in four bits.
func (d *deflater) writeHeader(last uint32, codes *[symbols]code) {
	distances := [...]uint{1, 0, 1} // the lengths of the codes for 1, 2 and 3; the first only completes the code
	d.write(code{last, 1}.then(code{2, 2}).then(code{symbols - 257, 5}).then(code{uint32(len(distances) - 1), 5}).then(code{19 - 4, 4}))
	d.write(code{0, 3 * 3}) // the three symbols that repeat a length are not used
	for range longestCode + 1 {
		d.write(code{4, 3})
	}
	for _, c := range codes {
		d.write(reversed(c.length, 4))
	}
	for _, length := range distances {
		d.write(reversed(length, 4))
	}
}

// reversed returns the code that sends a number from its highest bit down.
func reversed(number, length uint) code {
	return code{bits.Reverse32(uint32(number)) >> (32 - length), length}
}

// lengthSymbol returns the symbol for a copy of 3 to 258 bytes, and the extra bits that follow it.
func lengthSymbol(bytes int) (symbol int, extra code) {
	if bytes == 3*longestCopy {
		return symbols - 1, code{}
	}
	n := uint(bytes - 3)
	spare := uint(max(bits.Len(n)-3, 0)) // four symbols share each number of extra bits
	return endOfBlock + 1 + int(4*spare+n>>spare), code{uint32(n & (1<<spare - 1)), spare}
}

// huffman returns the canonical prefix code (section 3.2.2) for counts of which at least two are positive.
func huffman(counts [symbols]int) (codes [symbols]code) {
	depths := treeDepths(&counts)
	for slices.Max(depths[:]) > longestCode { // flatter counts make a shallower tree
		for i := range counts {
			counts[i] = (counts[i] + 1) / 2
		}
		depths = treeDepths(&counts)
	}
	var next uint
	for length := uint(1); length <= longestCode; length++ {
		next *= 2
		for symbol, depth := range &depths {
			if depth == length {
				codes[symbol] = reversed(next, length)
				next++
			}
		}
	}
	return codes
}

// treeDepths returns the depth of each symbol in Huffman's tree, and 0 for one that does not occur.
func treeDepths(counts *[symbols]int) (depths [symbols]uint) {
	type node struct{ weight, symbol, parent int }
	nodes := make([]node, 0, 2*symbols)
	for symbol, n := range counts {
		if n > 0 {
			nodes = append(nodes, node{weight: n, symbol: symbol})
		}
	}
	slices.SortFunc(nodes, func(a, b node) int { return cmp.Or(a.weight-b.weight, a.symbol-b.symbol) })
	// Joined nodes follow the leaves and ascend as they do, so the lightest is at the head of one or the other.
	leaves := len(nodes)
	for leaf, joined := 0, leaves; len(nodes) < 2*leaves-1; {
		weight := 0
		for range 2 {
			head := &joined
			if leaf < leaves && (joined == len(nodes) || nodes[leaf].weight <= nodes[joined].weight) {
				head = &leaf
			}
			weight, nodes[*head].parent = weight+nodes[*head].weight, len(nodes)
			*head++
		}
		nodes = append(nodes, node{weight: weight})
	}
	for _, n := range nodes[:leaves] {
		for at := n.parent; at != 0; at = nodes[at].parent {
			depths[n.symbol]++
		}
	}
	return depths
}
