package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"clconform/harness"
	"clconform/internal/isolate"
	"clconform/internal/run"
	"clconform/internal/run/selection"
	"clconform/reports"
)

var errNoDevice = errors.New("there is no device to test")

func setting(name, fallback string) string { return cmp.Or(os.Getenv("CLCONFORM_"+name), fallback) }

// file reads a setting that names a file.
func file(name string) string { return findUpwards(setting(name, "")) }

// Files returns the colon-separated paths in CLCONFORM_FILES, which corresponds to --files.
func Files() []string { return files("FILES") }

// files reads a setting that names any number of files, with colons between them.
func files(name string) (paths []string) {
	for _, path := range filepath.SplitList(setting(name, "")) {
		paths = append(paths, findUpwards(path))
	}
	return paths
}

// findUpwards looks for a relative path in the current folder and then in each parent, because a test runs in the
// folder of its package.
func findUpwards(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	for dir, _ := os.Getwd(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
			return filepath.Join(dir, path)
		}
	}
	return path
}

// configure makes a runner from the environment variables.
func configure(ctx context.Context) (*run.Runner, selection.Profile, error) {
	var profile selection.Profile
	if err := profile.Set(setting("PROFILE", string(selection.Quick))); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_PROFILE: %w", err)
	}
	settings, err := readSettings()
	if err != nil {
		return nil, "", err
	}
	timeout, err := time.ParseDuration(setting("TIMEOUT", isolate.DefaultTimeout.String()))
	if err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_TIMEOUT: %w", err)
	}
	// One baseline (the file of known faults) serves all the suites. Load gets no case names, so there is no warning
	// about entries that match no case of this one.
	expected := run.ExpectationFiles{Baseline: file("BASELINE"), Flakes: files("FLAKES"), Skips: files("SKIPS")}
	expect, _, err := expected.Load(nil)
	if err != nil {
		return nil, "", err
	}
	driver := file("DRIVER")
	if isRemote() {
		driver = setting("DRIVER", "") // it is one of the target's files
	}
	config, err := chooseDevice(ctx, driver, settings, timeout)
	if err != nil {
		return nil, "", err
	}
	header := reports.Run{Seed: settings.Seed, Build: run.BuildOf(settings)}
	expect, err = expect.For(header, config.Device.Identity(), os.Stderr)
	if err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_BASELINE: %w", err)
	}
	r := &run.Runner{
		Worker:   config,
		Settings: settings,
		Expect:   expect,
		Files:    Files(),
		Again:    rerunCommand(settings, driver, config.Device),
	}
	return r, profile, run.TryBuild(ctx, config, settings, os.Stderr)
}

func readSettings() (s harness.Settings, err error) {
	s.Seed, err = strconv.ParseUint(setting("SEED", "1"), 10, 64)
	if err != nil {
		return s, fmt.Errorf("CLCONFORM_SEED: %w", err)
	}
	if err := s.Build.Set(setting("BUILD", harness.Optimised.String())); err != nil {
		return s, fmt.Errorf("CLCONFORM_BUILD: %w", err)
	}
	s.BuildOptions, err = run.BuildOptions(setting("BUILD_OPTIONS", ""))
	if err != nil {
		return s, fmt.Errorf("CLCONFORM_BUILD_OPTIONS: %w", err)
	}
	if compiler := file("SYCL_COMPILER"); compiler != "" {
		if s.SYCLCompiler, err = exec.LookPath(compiler); err != nil {
			return s, fmt.Errorf("CLCONFORM_SYCL_COMPILER: %w", err)
		}
	}
	s.SYCLFlags = os.Getenv("CLCONFORM_SYCL_FLAGS")
	s.SPIRVCompiler = file("SPIRV_COMPILER")
	return s, nil
}

// chooseDevice returns the configuration for the device's workers. If there is no device and the environment does not
// require one, the error is errNoDevice.
func chooseDevice(
	ctx context.Context, driver string, s harness.Settings, timeout time.Duration,
) (isolate.Config, error) {
	selector := setting("DEVICE", "")
	isRequired := driver != "" || selector != "" || s.SYCLCompiler != "" || os.Getenv("CI") != "" || isRemote()
	machine, err := reach(ctx, s)
	if err != nil {
		return isolate.Config{}, err
	}
	inventory, err := isolate.SurveyOn(ctx, machine, driver, timeout)
	if s.SYCLCompiler != "" && !errors.Is(err, isolate.ErrDriverFile) && !inventory.Offers(selector) {
		err = inventory.AddSYCL(ctx, s.SYCLCompiler, s.SYCLFlags, timeout)
	}
	if err != nil && !isRequired {
		return isolate.Config{}, fmt.Errorf("%w: %w", errNoDevice, err)
	}
	if err != nil {
		return isolate.Config{}, fmt.Errorf("%w %q", err, append(inventory.Broken, inventory.Notes...))
	}
	devices, err := inventory.Select(selector)
	if err != nil {
		return isolate.Config{}, fmt.Errorf("CLCONFORM_DEVICE: %w", err)
	}
	if len(devices) > 1 {
		return isolate.Config{}, errors.New("CLCONFORM_DEVICE: a suite runs on one device, so give its index")
	}
	return inventory.Config(devices[0], timeout).Shared(), nil
}

// rerunCommand returns a function that makes the command to rerun a case, which a failure's message shows after
// "again:". It is for a suite in another module. That command uses `go test`, because the clconform command does not
// contain the suite's cases. For clconform's own suites, rerunCommand returns nil.
func rerunCommand(s harness.Settings, driver string, device isolate.Target) func(name string) string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "clconform" {
		return nil
	}
	return func(name string) string {
		words := []string{
			"env",
			"CLCONFORM_PROFILE=full",
			fmt.Sprint("CLCONFORM_SEED=", s.Seed),
			fmt.Sprint("CLCONFORM_DEVICE=", device.ID),
		}
		for _, variable := range []string{
			"DRIVER=" + driver,
			"BUILD=" + run.BuildOf(s).Mode,
			"BUILD_OPTIONS=" + s.BuildOptions,
			"SPIRV_COMPILER=" + s.SPIRVCompiler,
			"SYCL_COMPILER=" + s.SYCLCompiler,
			"SYCL_FLAGS=" + s.SYCLFlags,
			"REMOTE=" + setting("REMOTE", ""),
			"REMOTE_EXECUTABLE=" + file("REMOTE_EXECUTABLE"),
			"REMOTE_RESET=" + setting("REMOTE_RESET", ""),
			"REMOTE_ENV=" + setting("REMOTE_ENV", ""),
		} {
			if _, value, _ := strings.Cut(variable, "="); value != "" {
				words = append(words, "CLCONFORM_"+variable)
			}
		}
		focus := "-ginkgo.focus= " + regexp.QuoteMeta(name) + "$"
		words = append(words, "go", "test", "-count=1", strings.TrimSuffix(info.Path, ".test"), focus)
		return isolate.Command(words...)
	}
}
