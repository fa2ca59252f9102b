package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"clconform/internal/isolate/remote"
	"clconform/internal/isolate/transport"
	"clconform/internal/run/exit"
)

// remoteFlags choose the machine on which the workers run.
type remoteFlags struct {
	options remote.Options
	target  *remote.Target // once it is reached
}

// register also makes the command close the link when it ends, so cmd.RunE must be set.
func (f *remoteFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	flags.StringVar(&o.Command, "remote", "",
		"use the driver of the machine that a `command` reaches, such as 'ssh board' or 'adb shell'")
	flags.StringVar(&o.Executable, "remote-executable", "",
		"the `file` to copy to the remote target: this version of clconform, built for it (default: this program)")
	flags.StringVar(&o.Reset, "remote-reset", "", "a `command` that restarts the remote target when it is lost")
	flags.StringArrayVar(&o.Variables, "remote-env", nil,
		"set a variable on the remote target, as `NAME=VALUE` (may be repeated)")
	flags.DurationVar(&o.Wait, "remote-wait", remote.DefaultWait, "how long to wait for a remote target that is lost")
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.check(cmd); err != nil {
			return err
		}
		defer func() { f.target.Close() }()
		return run(cmd, args)
	}
}

func (f *remoteFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	if !given("remote") {
		for _, flag := range []string{"remote-executable", "remote-reset", "remote-env", "remote-wait"} {
			if given(flag) {
				return fmt.Errorf("--%s needs --remote", flag)
			}
		}
		return nil
	}
	for _, variable := range f.options.Variables {
		if strings.Index(variable, "=") < 1 {
			return fmt.Errorf("--remote-env %q: give NAME=VALUE", variable)
		}
	}
	switch {
	case strings.TrimSpace(f.options.Command) == "":
		return errors.New("--remote needs a command, such as 'ssh board'")
	case f.options.Wait <= 0:
		return errors.New("--remote-wait must be a positive duration, such as 5m")
	case given("wrap"):
		return errors.New("--wrap does not work with --remote: run clconform on the target itself")
	case given("sycl-compiler") || given("sycl-flags"):
		return errRemoteSYCL
	}
	return nil
}

var errRemoteSYCL = errors.New("SYCL does not work with --remote: run clconform on the target itself")

// machine reaches the target, or gives this machine if there is none.
func (f *remoteFlags) machine(cmd *cobra.Command) (_ transport.Transport, err error) {
	if f.options.Command == "" {
		return transport.Local{}, nil
	}
	f.options.Version, f.options.Log = release(), cmd.ErrOrStderr()
	f.target, err = remote.Dial(cmd.Context(), f.options)
	if errors.Is(err, remote.ErrExecutable) {
		return nil, exit.Usage.Wrap(err)
	} else if err != nil {
		return nil, exit.CannotRun.Wrap(err)
	}
	return f.target, nil
}
