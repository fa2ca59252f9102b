package spirv

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// scratch is the folder in which one module is made.
type scratch struct {
	ctx         context.Context
	dir         string
	environment []string
}

func (s scratch) read(name string) ([]byte, error) { return os.ReadFile(filepath.Join(s.dir, name)) }

func (s scratch) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(s.dir, name), content, 0o600)
}

// complaint matches a line that tells of an error, with the next if it ends in a colon.
var complaint = regexp.MustCompile(`(?i).*(error|invalid|unsupported)(.*:\s*\n)?.*`)

// run gives an error that holds the program's first complaint.
func (s scratch) run(program string, args ...string) error {
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.dir, append(os.Environ(), s.environment...), time.Second
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	why := cmp.Or(complaint.FindString(string(output)), strings.TrimSpace(string(output)), cmp.Or(s.ctx.Err(), err).Error())
	return fmt.Errorf("%s: %s", filepath.Base(program), strings.Join(strings.Fields(why), " "))
}
