package ising

import (
	"errors"
	"fmt"
	"math"
)

// Units say what energies and temperatures are measured in.
type Units struct {
	// Boltzmann is Boltzmann's constant: the energy of one degree.
	Boltzmann float64
	// Energy and Temperature are the symbols of the units. They may be empty.
	Energy, Temperature string
}

// Reduced returns the units in which Boltzmann's constant is 1.
func Reduced() Units { return Units{Boltzmann: 1} }

// ElectronVolts returns the units eV and kelvin.
func ElectronVolts() Units { return Units{8.617333262e-5, "eV", "K"} }

// Joules returns the units joule and kelvin.
func Joules() Units { return Units{1.380649e-23, "J", "K"} }

// A Model is a lattice of spins at a temperature. Its methods return changed copies, and a mistake
// in one is reported by the function that uses it.
type Model struct {
	// Dim is 1 for a ring and 2 for a square lattice, and Side is the number of spins along each axis.
	Dim, Side int
	// J is the coupling, positive for a ferromagnet. H is the field, as the energy of one spin in it.
	J, H float64
	// T is the temperature.
	T     float64
	Units Units
}

// Ring returns a ring of n spins in reduced units, with J = 1, no field and T = 1.
func Ring(n int) Model { return Model{Dim: 1, Side: n, J: 1, T: 1, Units: Reduced()} }

// Square returns a side x side lattice in reduced units, with J = 1, no field and T = 1.
func Square(side int) Model { return Model{Dim: 2, Side: side, J: 1, T: 1, Units: Reduced()} }

// At sets the temperature.
func (m Model) At(T float64) Model { m.T = T; return m }

// Coupling sets J.
func (m Model) Coupling(J float64) Model { m.J = J; return m }

// Field sets H.
func (m Model) Field(H float64) Model { m.H = H; return m }

// In says what units J, H and T are in. It does not convert them.
func (m Model) In(u Units) Model { m.Units = u; return m }

// Len returns the number of spins.
func (m Model) Len() int { return m.rows() * m.Side }

func (m Model) rows() int {
	if m.Dim == 1 {
		return 1
	}
	return m.Side
}

// KT returns the temperature as an energy.
func (m Model) KT() float64 { return m.Units.Boltzmann * m.T }

// Critical returns the temperature below which the infinite lattice orders in zero field:
// 2|J|/(k log(1+√2)) for the square lattice, and 0 for the ring.
func (m Model) Critical() float64 {
	if m.Dim == 1 {
		return 0
	}
	return 2 * math.Abs(m.J) / (m.Units.Boltzmann * math.Asinh(1))
}

// Spontaneous returns the magnetisation per spin of the infinite lattice in zero field:
// (1 - sinh(2J/kT)⁻⁴)^⅛ for a ferromagnet below [Model.Critical], and otherwise 0.
func (m Model) Spontaneous() float64 {
	if m.J <= 0 || m.T >= m.Critical() {
		return 0
	}
	return math.Pow(max(1-math.Pow(math.Sinh(2*m.J/m.KT()), -4), 0), 1.0/8)
}

// energy returns E from the number of bonds between opposite spins, and of spins that are up.
func (m Model) energy(broken, up int) float64 {
	return -float64(m.J*float64(m.Dim*m.Len()-2*broken)) - float64(m.H*float64(2*up-m.Len()))
}

const maxSpins = 1 << 30

// Err says what is wrong with the model.
func (m Model) Err() error {
	switch {
	case m == Model{}:
		return errors.New("ising: the model is empty: make one with Ring or Square")
	case m.Dim != 1 && m.Dim != 2:
		return fmt.Errorf("ising: Dim is %d: give 1 for a ring, or 2 for a square lattice", m.Dim)
	case m.Side < 2 || float64(m.Side)*float64(m.rows()) > maxSpins:
		return fmt.Errorf("ising: the side is %d: give at least 2, and at most %d spins in all", m.Side, maxSpins)
	case !finite((2*math.Abs(m.J) + math.Abs(m.H)) * 4 * maxSpins):
		return fmt.Errorf("ising: J is %v and H is %v: both must be finite, and so must the lattice's energy", m.J, m.H)
	case !(m.Units.Boltzmann > 0) || !finite(m.Units.Boltzmann):
		return fmt.Errorf("ising: Boltzmann's constant is %v: choose units with In, such as ising.Reduced()", m.Units.Boltzmann)
	case !(m.T >= 0):
		return fmt.Errorf("ising: T is %v: a temperature must be zero or more", m.T)
	}
	return nil
}

// checkPositiveT is Err for work that needs a positive temperature.
func (m Model) checkPositiveT(work string) error {
	if err := m.Err(); err != nil {
		return err
	}
	if !finite((2*math.Abs(m.J) + math.Abs(m.H)) / m.KT() * 4 * maxSpins) {
		return fmt.Errorf("ising: T is %v, and %s needs a positive temperature: raise it", m.T, work)
	}
	return nil
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// String describes the model in one line.
func (m Model) String() string {
	if err := m.Err(); err != nil {
		return "invalid model (" + err.Error() + ")"
	}
	return m.lattice() + ", at T = " + withUnit(m.T, m.Units.Temperature)
}

// lattice describes all but the temperature.
func (m Model) lattice() string {
	s := fmt.Sprintf("Ising ring of %d spins", m.Side)
	if m.Dim == 2 {
		s = fmt.Sprintf("%d x %[1]d Ising lattice", m.Side)
	}
	s += ", J = " + withUnit(m.J, m.Units.Energy)
	if m.H != 0 {
		s += ", H = " + withUnit(m.H, m.Units.Energy)
	}
	return s
}

func withUnit(v float64, unit string) string {
	if unit == "" {
		return fmt.Sprintf("%.6g", v)
	}
	return fmt.Sprintf("%.6g %s", v, unit)
}
