package remote

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"clconform/internal/isolate/system"
	"clconform/internal/isolate/transport"
)

// script is a command for the target's shell, with the files of its current folder.
type script struct {
	Text  string
	Files []file
}

// RunScript runs a shell command on the target, in a copy of a folder, and gives its exit status. The command has the
// environment of the workers, and no time limit. No output and no file comes back.
func (t *Target) RunScript(text, folder string) (status int, err error) {
	s := &script{Text: text}
	if s.Files, err = readFiles(os.DirFS(folder)); err != nil {
		return 0, err
	}
	e, err := t.ask(request{Script: s})
	return e.Status, err
}

func readFiles(folder fs.FS) (files []file, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		files = append(files, file{Name: name, Content: content})
		return err
	})
	return files, err
}

// run is the agent's side of [Target.RunScript].
func (s *script) run(ctx context.Context) (status int, err error) {
	folder, err := os.MkdirTemp("", "clconform-script-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder)
	for _, f := range s.Files {
		if err := writeCopy(filepath.Join(folder, f.Name), f.Content); err != nil {
			return 0, err
		}
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", s.Text)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = folder, transport.Environment(), system.OwnGroup()
	cmd.Cancel = func() error {
		system.KillGroup(cmd.Process.Pid)
		return nil
	}
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}
