package csource

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Option is a build option of clBuildProgram.
type Option struct {
	Text  string // as it was written
	Name  string // -D, -U or -I, or else the whole option
	Value string // the value of -D, -U or -I, without quotes
}

var (
	optionWord = regexp.MustCompile(`(?:[^\s"\\]|\\.?|"(?:[^"\\]|\\.)*")+|"`)
	unquote    = strings.NewReplacer(`\"`, `"`, `\ `, " ", `"`, "")
)

// ParseOptions splits options at the spaces outside double quotes.
func ParseOptions(text string) (options []Option, err error) {
	words := optionWord.FindAllString(text, -1)
	if slices.Contains(words, `"`) {
		return nil, errors.New("a quote in the options is not closed")
	}
	for i := 0; i < len(words); i++ {
		o := Option{Text: words[i], Name: unquote.Replace(words[i])}
		if name := o.Name[:min(len(o.Name), 2)]; name == "-D" || name == "-U" || name == "-I" {
			o.Name, o.Value = name, o.Name[len(name):]
			if o.Value == "" && i+1 < len(words) {
				i++
				o.Text, o.Value = o.Text+" "+words[i], unquote.Replace(words[i])
			}
			if o.Value == "" {
				return nil, fmt.Errorf("the option %s has no value", name)
			}
		}
		options = append(options, o)
	}
	return options, nil
}

// ForClang returns the options that affect whether a source is valid, as clang's arguments.
func ForClang(options []Option) (arguments []string) {
	relevant := []string{"-w", "-Werror", "-cl-single-precision-constant", "-cl-fast-relaxed-math"}
	for _, o := range options {
		if o.Value != "" {
			arguments = append(arguments, o.Name, o.Value)
		} else if slices.Contains(relevant, o.Name) || strings.HasPrefix(o.Name, "-cl-std=") {
			arguments = append(arguments, o.Name)
		}
	}
	return arguments
}
