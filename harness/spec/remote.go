package spec

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/transport"
)

func isRemote() bool { return setting("REMOTE", "") != "" }

// version stands for the version of a test binary, in which Go records only the package.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Path
	}
	return ""
}

// reach gives the machine on which the workers run.
func reach(ctx context.Context, s harness.Settings) (transport.Transport, error) {
	if !isRemote() {
		return transport.Local{}, nil
	}
	if s.SYCLCompiler != "" {
		return nil, errors.New("SYCL does not work with CLCONFORM_REMOTE: run the suite on the target itself")
	}
	wait, err := time.ParseDuration(setting("REMOTE_WAIT", remote.DefaultWait.String()))
	if err != nil {
		return nil, fmt.Errorf("CLCONFORM_REMOTE_WAIT: %w", err)
	}
	target, err := remote.Dial(ctx, remote.Options{
		Command: setting("REMOTE", ""), Executable: file("REMOTE_EXECUTABLE"), Reset: setting("REMOTE_RESET", ""),
		Variables: strings.FieldsFunc(setting("REMOTE_ENV", ""), func(r rune) bool { return r == '\n' }),
		Wait:      wait, Version: version(), Log: os.Stderr,
	})
	if err != nil {
		return nil, fmt.Errorf("CLCONFORM_REMOTE: %w", err)
	}
	return target, nil
}
