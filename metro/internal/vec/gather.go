package vec

// GatherWidth is the length of the rows of [Gather], whose sum stays in registers.
const GatherWidth = 32

// Gather writes one row of the product of a sparse matrix and a panel, which holds rows of [GatherWidth]
// elements. dst becomes diagonal times the row own, plus Σ coefs[k] times the row others[k].
func Gather(dst, panel []float64, diagonal float64, own int, coefs []float64, others []int32) {
	rows := uint(len(panel) / GatherWidth)
	for _, j := range others {
		if uint(j) >= rows {
			panic("vec: a row is outside the panel")
		}
	}
	active.gather(dst[:GatherWidth], panel[own*GatherWidth:][:GatherWidth], panel, coefs[:len(others)], others, diagonal)
}

func gatherGo(dst, own, panel, coefs []float64, others []int32, diagonal float64) {
	for i, v := range own {
		dst[i] = diagonal * v
	}
	for k, j := range others {
		axpyGo(coefs[k], panel[int(j)*GatherWidth:][:GatherWidth], dst)
	}
}
