package assembly

import (
	"regexp"
	"strings"
)

var (
	definition = regexp.MustCompile(`(?ms)^define [^@\n]*@"?([^("\n]+)"?\([^\n]*\n(.*?)^}`)
	reference  = regexp.MustCompile(`@"?([^("\s]+)"?\(`)
	debugCall  = regexp.MustCompile(`.*@llvm\.dbg\..*`)
)

// Reachable returns the instructions of a kernel, and of all the functions that it can call.
func Reachable(assembly, kernel string) string {
	bodies := map[string]string{}
	for _, match := range definition.FindAllStringSubmatch(assembly, -1) {
		bodies[match[1]] = match[2]
	}
	var code strings.Builder
	for next := []string{kernel}; len(next) > 0; next = next[1:] {
		body := bodies[next[0]]
		delete(bodies, next[0])
		code.WriteString(debugCall.ReplaceAllString(body, ""))
		for _, call := range reference.FindAllStringSubmatch(body, -1) {
			next = append(next, call[1])
		}
	}
	return code.String()
}
