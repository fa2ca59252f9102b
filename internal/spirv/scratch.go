package spirv

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"clconform/internal/hosttool"
)

// timeLimit is how long each tool, such as clang or llvm-spirv, may run.
const timeLimit = 2 * time.Minute

// scratch is the folder in which one module is made.
type scratch struct {
	dir         string
	inputs      inputs
	environment []string
}

func (s scratch) write(name string, content []byte) error {
	return os.WriteFile(filepath.Join(s.dir, name), content, 0o600)
}

// run runs a program. Its error names the program, how it ended, and its first error message.
func (s scratch) run(program string, args ...string) error {
	output, err := hosttool.Tool{Path: program, Args: args, Dir: s.dir, Env: s.environment, Limit: timeLimit}.Run()
	if err != nil {
		return fmt.Errorf("%s: %s", filepath.Base(program), hosttool.Complaint(output, err))
	}
	return nil
}

// produce runs a program, and returns the file that it has to write.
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
