package mathml

import (
	"strings"
	"unicode"
)

// An alphabet is a style of letters. MathML Core has no attribute for one: each
// styled letter is a character of its own. A zero field leaves its kind plain.
type alphabet struct {
	latin, greek, digit rune // what A, Α and 0 become
	// older lists pairs of a letter and its styled form, for those that Unicode
	// had before the rest.
	older string
}

var (
	upright    = &alphabet{}
	boldItalic = &alphabet{latin: '𝑨', greek: '𝜜', digit: '𝟎'}
	script     = &alphabet{latin: '𝒜', older: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"}

	alphabets = map[string]*alphabet{
		`\mathrm`:     upright,
		`\mathit`:     nil,
		`\mathbf`:     {latin: '𝐀', greek: '𝚨', digit: '𝟎'},
		`\boldsymbol`: boldItalic,
		`\bm`:         boldItalic,
		`\mathbb`:     {latin: '𝔸', digit: '𝟘', older: "CℂHℍNℕPℙQℚRℝZℤ"},
		`\mathcal`:    script,
		`\mathscr`:    script,
		`\mathfrak`:   {latin: '𝔄', older: "CℭHℌIℑRℜZℨ"},
		`\mathsf`:     {latin: '𝖠', digit: '𝟢'},
		`\mathtt`:     {latin: '𝙰', digit: '𝟶'},
	}

	// switches change the alphabet for the rest of a group.
	switches = map[string]string{`\rm`: `\mathrm`, `\it`: `\mathit`, `\bf`: `\mathbf`, `\cal`: `\mathcal`}
)

func (a *alphabet) spell(text string) string {
	if a == nil {
		return text
	}
	older := []rune(a.older)
	return strings.Map(func(r rune) rune {
		for i := 0; i < len(older); i += 2 {
			if older[i] == r {
				return older[i+1]
			}
		}
		switch {
		case a.latin != 0 && 'A' <= r && r <= 'Z':
			return a.latin + r - 'A'
		case a.latin != 0 && 'a' <= r && r <= 'z':
			return a.latin + 26 + r - 'a'
		case a.greek != 0 && 'Α' <= r && r <= 'Ω':
			return a.greek + r - 'Α'
		case a.greek != 0 && 'α' <= r && r <= 'ω':
			return a.greek + 26 + r - 'α'
		case a.digit != 0 && '0' <= r && r <= '9':
			return a.digit + r - '0'
		}
		return r
	}, text)
}

// letter returns the identifier for one letter. Capital Greek is upright in TeX.
func (a *alphabet) letter(letter string) string {
	if r := []rune(letter)[0]; a == upright || unicode.Is(unicode.Greek, r) && unicode.IsUpper(r) {
		return element("mi", `mathvariant="normal"`, a.spell(letter))
	}
	return element("mi", "", a.spell(letter))
}
