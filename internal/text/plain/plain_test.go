package plain

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestEscaping(t *testing.T) {
	for _, c := range [][2]string{
		{Text("a\x1b[2J\xff\u202e\u0085é\n"), `a\x1b[2J\xff\u202e\u0085é` + "\n"},
		{Line("a\r\nb"), `a\x0d b`},
		{Cell("=1+1"), "'=1+1"},
		{Cell("\t@x"), "'\t@x"},
		{Cell("a=b"), "a=b"},
		{Markdown("<b>|[x](y)"), `\<b\>\|\[x\](y)`},
		{Fenced("```"), "````\n```\n````\n"},
		{C("\"??/\x001"), `"\"\?\?/\0001"`},
		{PowerShell("run", "a/b=1", "--seed", "7", "a,b", "@c", "1kb"), "run a/b=1 --seed 7 'a,b' '@c' '1kb'"},
		{PowerShell(`C:\My tools\x.exe`, "Ann's \u2019; $x"), `& 'C:\My tools\x.exe' 'Ann''s ` + "\u2019\u2019; $x'"},
		{Cut("ééééé", 4), "é..."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAnyBytesAreEscaped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		if line := Line(s); !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("Line gives %q", line)
		}
		asGo := strings.ReplaceAll(strings.ReplaceAll(C(s), `\\`, `\134`), `\?`, "?")
		if back, err := strconv.Unquote(asGo); err != nil || back != s {
			t.Fatalf("C gives %s", C(s))
		}
	})
}

func TestShellKeepsWords(t *testing.T) {
	words := []string{"a b", "it's", "$HOME", "`id`", "*", "", "k=v/x"}
	out, err := exec.Command("sh", "-c", "printf '%s|' "+Shell(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q (%v), want %q", out, err, want)
	}
}
