package table

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// latexSigns holds what LaTeX would take for a command, or pdfLaTeX lacks in its text fonts.
var latexSigns = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\texttt{"}`, '`': `\textasciigrave{}`, '…': `\ldots{}`,
	'[': `{[}`, '*': `{*}`, // without braces, LaTeX reads [ and * as options of the \\ before them
	'≤': `$\le$`, '≥': `$\ge$`, '≠': `$\ne$`, '≈': `$\approx$`, '−': `$-$`, '∞': `$\infty$`, '√': `$\surd$`, '→': `$\to$`, 'ℓ': `$\ell$`,
}

// The Greek letters in the order of Unicode, from α and from Α. Those that look Latin have no command.
var (
	smallGreek = strings.Fields(`\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho ` +
		`\varsigma \sigma \tau \upsilon \varphi \chi \psi \omega`)
	capitalGreek = strings.Fields(`A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega`)
)

// escapeLaTeX returns LaTeX that prints a text as it is, and that compiles with any engine and no package.
func escapeLaTeX(text string) string {
	var b strings.Builder
	var last rune
	for _, r := range norm.NFC.String(text) {
		if r == last && strings.ContainsRune("-',", r) { // two would be joined into a dash or a quotation mark
			b.WriteString("{}")
		}
		b.WriteString(latexRune(r))
		last = r
	}
	return b.String()
}

func latexRune(r rune) string {
	switch {
	case latexSigns[r] != "":
		return latexSigns[r]
	case r >= 'α' && r <= 'ω':
		return "$" + smallGreek[r-'α'] + "$"
	case r >= 'Α' && r <= 'Ω':
		return `$\mathrm{` + capitalGreek[r-'Α'] + "}$"
	case r <= unicode.MaxASCII || isInPDFLaTeX(r):
		return string(r)
	case strings.ContainsRune("ąĄęĘįĮųŲđĐðÐþÞŋŊ«»„", r):
		return `{\ifdefined\Umathchar\else\fontencoding{T1}\selectfont\fi ` + string(r) + "}"
	}
	// Only XeLaTeX and LuaLaTeX have \Umathchar. They set any letter that their font has, and pdfLaTeX would stop.
	return fmt.Sprintf(`\ifdefined\Umathchar %c\else{[}%U]\fi{}`, r, r)
}

// isInPDFLaTeX reports whether pdfLaTeX sets a character in its default font encoding.
func isInPDFLaTeX(r rune) bool {
	const accents = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
	parts := []rune(norm.NFD.String(string(r)))
	isAccented := r < 0x180 && len(parts) == 2 && strings.ContainsRune(accents, parts[1])
	return isAccented || strings.ContainsRune("ßæÆœŒøØłŁı¡¿§¶©®°±²³µ·×÷½£¥€–—‘’“”†‡•", r)
}
