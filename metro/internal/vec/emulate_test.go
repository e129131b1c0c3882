package vec

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Few machines can run every kernel, so the assembly source is also interpreted, on any machine.
// The AVX2 file goes through the same interpreter as a check on it.
func TestAssemblyInEmulation(t *testing.T) {
	for file, suffix := range map[string]string{"avx2_amd64.s": "AVX2", "avx512_amd64.s": "AVX512"} {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		dot, axpy, strip := parse(source, "dot"+suffix), parse(source, "axpy"+suffix), parse(source, "strip"+suffix)
		checkKernels(t, kernels{
			name: "emulated " + suffix,
			dot:  func(x, y []float64) float64 { return dot.run(map[string][]float64{"x": x, "y": y}, nil) },
			axpy: func(a float64, x, y []float64) { axpy.run(map[string][]float64{"x": x, "y": y, "a": {a}}, nil) },
			strip: func(c, a, b []float64, s Strip) {
				strip.run(map[string][]float64{"c": c, "a": a, "b": b}, map[string]int{
					"s_Tiles": s.Tiles, "s_Cols": s.Cols, "s_Depth": s.Depth, "s_LdC": s.LdC, "s_LdAB": s.LdAB, "s_Next": s.Next,
				})
			},
		})
	}
}

type program struct {
	code   [][]string // mnemonic and operands
	labels map[string]int
}

func parse(source []byte, name string) program {
	_, body, _ := strings.Cut(string(source), "TEXT ·"+name+"(SB)")
	body, _, _ = strings.Cut(body, "TEXT")
	p := program{labels: map[string]int{}}
	for _, line := range strings.Split(body, "\n")[1:] {
		line, _, _ = strings.Cut(line, "//")
		if label, ok := strings.CutSuffix(strings.TrimSpace(line), ":"); ok {
			p.labels[label] = len(p.code)
		} else if fields := strings.Fields(strings.ReplaceAll(line, ",", " ")); len(fields) > 0 {
			p.code = append(p.code, fields)
		}
	}
	return p
}

// A machine has the registers and the memory that the kernels use. An access outside the slices
// that they were given panics. go vet checks the offsets of the arguments.
type machine struct {
	ints    map[string]int // registers, and integer arguments
	vectors [16][8]float64
	named   map[string][]float64
	memory  [][]float64 // slice i starts at the address i·region
}

var (
	vectorRegister = regexp.MustCompile(`^([XYZ])(\d+)$`)
	address        = regexp.MustCompile(`^(\d*)\((\w+)\)(?:\((\w+)\*1\))?$`)
	lanes          = map[byte]int{'X': 2, 'Y': 4, 'Z': 8}
)

func (m *machine) integer(operand string) int {
	if v, err := strconv.Atoi(strings.TrimPrefix(operand, "$")); err == nil {
		return v
	}
	name, _, _ := strings.Cut(operand, "+")
	v, ok := m.ints[name]
	if !ok {
		panic("reading " + operand + ", which is not set")
	}
	return v
}

// place returns the first n numbers of a register, an argument or an address.
func (m *machine) place(operand string, n int) []float64 {
	if match := vectorRegister.FindStringSubmatch(operand); match != nil {
		return m.vectors[m.integer(match[2])][:n:lanes[operand[0]]]
	}
	if name, _, ok := strings.Cut(operand, "+"); ok {
		return m.named[name][:n]
	}
	match := address.FindStringSubmatch(operand)
	at := m.integer("0"+match[1]) + m.integer(match[2])
	if match[3] != "" {
		at += m.integer(match[3])
	}
	if at%8 != 0 {
		panic("misaligned " + operand)
	}
	return m.memory[at/region][at%region/8:][:n]
}

const region = 1 << 24

// vector does one vector instruction. Writing a register clears it above the width written.
func (m *machine) vector(op string, args []string) {
	dst := args[len(args)-1]
	width := lanes[dst[0]]
	toRegister := vectorRegister.MatchString(dst)
	if !toRegister {
		width = lanes[args[0][0]]
	}
	in := func(i, n int) []float64 { return m.place(args[i], n) }
	var out [8]float64
	for i := range width {
		switch op {
		case "VXORPD", "VPXORQ":
			out[i] = math.Float64frombits(math.Float64bits(in(0, width)[i]) ^ math.Float64bits(in(1, width)[i]))
		case "VMOVUPD":
			out[i] = in(0, width)[i]
		case "VBROADCASTSD":
			out[i] = in(0, 1)[0]
		case "VADDPD":
			out[i] = in(1, width)[i] + in(0, width)[i]
		case "VHADDPD":
			out[i] = in(1-i, 2)[0] + in(1-i, 2)[1]
		case "VFMADD231PD":
			out[i] = math.FMA(in(1, width)[i], in(0, width)[i], in(2, width)[i])
		case "VFMADD231SD":
			out[0], out[1] = math.FMA(in(1, 1)[0], in(0, 1)[0], in(2, 1)[0]), in(2, 2)[1]
		case "VEXTRACTF128", "VEXTRACTF64X4":
			out[i] = in(1, 2*width)[m.integer(args[0])*width+i]
		case "VMOVSD":
			out[0], width = in(0, 1)[0], 1
		default:
			panic("unknown instruction " + op)
		}
	}
	if toRegister {
		m.vectors[m.integer(dst[1:])] = out
	} else {
		copy(m.place(dst, width), out[:])
	}
}

// run returns the function's result, if it has one.
func (p program) run(slices map[string][]float64, ints map[string]int) float64 {
	m := &machine{ints: map[string]int{}, named: slices, memory: [][]float64{nil}}
	for name, v := range ints {
		m.ints[name] = v
	}
	for name, s := range slices {
		m.ints[name+"_base"], m.ints[name+"_len"] = len(m.memory)*region, len(s)
		m.memory = append(m.memory, s[:len(s):len(s)])
	}
	m.named["ret"] = []float64{math.NaN()}
	for i := range 16 * 8 {
		m.vectors[i/8][i%8] = math.NaN()
	}
	flags := 0 // the last result or difference
	for pc := 0; ; {
		op, args := p.code[pc][0], p.code[pc][1:]
		pc++
		set := func(v int) { m.ints[args[len(args)-1]], flags = v, v }
		switch op {
		case "RET":
			return m.named["ret"][0]
		case "VZEROUPPER":
		case "MOVQ":
			m.ints[args[1]] = m.integer(args[0])
		case "ADDQ":
			set(m.integer(args[1]) + m.integer(args[0]))
		case "SUBQ":
			set(m.integer(args[1]) - m.integer(args[0]))
		case "SHLQ":
			set(m.integer(args[1]) << m.integer(args[0]))
		case "DECQ":
			set(m.integer(args[0]) - 1)
		case "CMPQ":
			flags = m.integer(args[0]) - m.integer(args[1])
		case "JMP", "JEQ", "JNZ", "JLT":
			target, ok := p.labels[args[0]]
			if !ok {
				panic(fmt.Sprint("no label ", args))
			}
			if op == "JMP" || op == "JEQ" && flags == 0 || op == "JNZ" && flags != 0 || op == "JLT" && flags < 0 {
				pc = target
			}
		default:
			m.vector(op, args)
		}
	}
}
