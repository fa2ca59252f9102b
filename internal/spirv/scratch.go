package spirv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"clconform/internal/hosttool"
)

// scratch is the folder in which one module is made.
type scratch struct {
	ctx         context.Context
	dir         string
	environment []string
}

func (s scratch) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(s.dir, name), content, 0o600)
}

// run gives an error that names the program, how it ended, and its first complaint.
func (s scratch) run(program string, args ...string) error {
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.environment...)
	output, err := hosttool.Run(cmd)
	if err == nil {
		return nil
	}
	name := filepath.Base(program)
	if s.ctx.Err() != nil {
		return fmt.Errorf("%s: no answer within %v", name, timeLimit)
	}
	return fmt.Errorf("%s: %s", name, hosttool.Complaint(output, err))
}

// produce runs a program, and gives the file that it has to write.
func (s scratch) produce(file, program string, args ...string) ([]byte, error) {
	if err := s.run(program, args...); err != nil {
		return nil, err
	}
	content, err := os.ReadFile(filepath.Join(s.dir, file))
	if err != nil || len(content) == 0 {
		return nil, fmt.Errorf("%s wrote no file, or an empty one", filepath.Base(program))
	}
	return content, nil
}
