package repro

import (
	"fmt"
	"strings"

	"clconform/harness/cl"
)

// threads declares a table for the calls of each thread, which the function run_threads of repro.c.tmpl then makes.
// It returns that function's last argument.
func (r *Recorder) threads(s *step, threads [][]*cl.Call) string {
	var tables []string
	for _, calls := range threads {
		table := r.newName("thread")
		rows := []string{fmt.Sprintf("struct call %s[] = {", table)}
		for _, c := range calls {
			args := r.arguments(s, c)
			for i, arg := range c.Args {
				if placeholder, ok := threadPlaceholders[arg.Kind]; ok {
					args[i] = placeholder
				}
			}
			rows = append(rows, fmt.Sprintf("\t{%s, {W(%s)}},", c.Func, strings.Join(args, "), W(")))
		}
		s.Prepare = append(append(s.Prepare, rows...), "\t{NULL},", "};")
		tables = append(tables, table)
	}
	return fmt.Sprintf("POINTERS(%s, NULL)", strings.Join(tables, ", "))
}

// threadPlaceholders are the arguments that run_threads replaces with variables of each thread.
var threadPlaceholders = map[cl.ArgKind]string{
	cl.StatusArg: "STATUS", cl.EventArg: "NEW_EVENT", cl.CreatedArg: "CREATED",
}
