package numfmt

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFromLogAgreesWithBigNumbers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	mantissas := []float64{1, 9.9999999, 9.99994, 2.5}
	for range 200 {
		mantissas = append(mantissas, 1+9*rng.Float64())
	}
	for _, mantissa := range mantissas {
		exponent := rng.IntN(4000) - 2000
		x, _, err := big.ParseFloat(strconv.FormatFloat(mantissa, 'f', -1, 64)+"e"+strconv.Itoa(exponent), 10, 100, big.ToNearestEven)
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []byte{'e', 'g'} {
			if got, want := FromLog(math.Log(mantissa)+float64(exponent)*math.Ln10, format, 6), x.Text(format, 6); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}

func TestFromLogOfWhatIsNotFinite(t *testing.T) {
	for want, log := range map[string]float64{"0": math.Inf(-1), "+Inf": math.Inf(1), "NaN": math.NaN()} {
		if got := FromLog(log, 'g', 6); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
