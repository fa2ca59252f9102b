package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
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

// file reads a setting that names a file. Tests run in their package's folder, so it looks upwards from there.
func file(name string) string { return upwards(setting(name, "")) }

// Files gives the paths in CLCONFORM_FILES, which stands for --files. Colons part them.
func Files() []string { return files("FILES") }

// files reads a setting that names any number of files, with colons between them.
func files(name string) (paths []string) {
	for _, path := range filepath.SplitList(setting(name, "")) {
		paths = append(paths, upwards(path))
	}
	return paths
}

func upwards(path string) string {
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

func configure(ctx context.Context) (r *run.Runner, profile selection.Profile, err error) {
	r = &run.Runner{Files: Files()}
	if err := profile.Set(setting("PROFILE", string(selection.Quick))); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_PROFILE: %w", err)
	}
	if r.Settings.Seed, err = strconv.ParseUint(setting("SEED", "1"), 10, 64); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_SEED: %w", err)
	}
	if r.Worker.Timeout, err = time.ParseDuration(setting("TIMEOUT", isolate.DefaultTimeout.String())); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_TIMEOUT: %w", err)
	}
	if err := r.Settings.Build.Set(setting("BUILD", harness.Optimised.String())); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_BUILD: %w", err)
	}
	if r.Settings.BuildOptions, err = run.BuildOptions(setting("BUILD_OPTIONS", "")); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_BUILD_OPTIONS: %w", err)
	}
	r.Settings.SYCLCompiler, r.Settings.SPIRVCompiler = file("SYCL_COMPILER"), file("SPIRV_COMPILER")
	// One baseline serves all the suites, so entries that match no case of this one are no cause for a warning.
	expected := run.ExpectationFiles{Baseline: file("BASELINE"), Flakes: files("FLAKES"), Skips: files("SKIPS")}
	if r.Expect, _, err = expected.Load(nil); err != nil {
		return nil, "", err
	}
	driver, selector := file("DRIVER"), setting("DEVICE", "")
	inventory, err := isolate.Survey(ctx, driver, r.Worker.Timeout)
	if err != nil && driver+selector+os.Getenv("CI") == "" {
		return nil, "", fmt.Errorf("%w: %w", errNoDevice, err)
	} else if err != nil {
		return nil, "", fmt.Errorf("%w %q", err, append(inventory.Broken, inventory.Notes...))
	}
	devices, err := inventory.Select(selector)
	if err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_DEVICE: %w", err)
	} else if len(devices) > 1 {
		return nil, "", errors.New("CLCONFORM_DEVICE: a suite runs on one device, so give its index")
	}
	r.Worker = inventory.Config(devices[0], r.Worker.Timeout).Shared()
	r.Again = againOutside(r.Settings, driver, devices[0])
	header := reports.Run{Seed: r.Settings.Seed, Build: run.BuildOf(r.Settings)}
	if r.Expect, err = r.Expect.For(header, devices[0].Identity(), os.Stderr); err != nil {
		return nil, "", fmt.Errorf("CLCONFORM_BASELINE: %w", err)
	}
	return r, profile, run.TryBuild(ctx, r.Worker, r.Settings, os.Stderr)
}

// againOutside gives the `again` lines of a suite in another module, whose cases the clconform command does not have.
func againOutside(s harness.Settings, driver string, device isolate.Target) func(name string) string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Path == "clconform" {
		return nil
	}
	return func(name string) string {
		words := []string{"env", "CLCONFORM_PROFILE=full", fmt.Sprint("CLCONFORM_SEED=", s.Seed), fmt.Sprint("CLCONFORM_DEVICE=", device.ID)}
		for _, variable := range []string{
			"DRIVER=" + driver, "BUILD=" + run.BuildOf(s).Mode, "BUILD_OPTIONS=" + s.BuildOptions, "SPIRV_COMPILER=" + s.SPIRVCompiler,
		} {
			if _, value, _ := strings.Cut(variable, "="); value != "" {
				words = append(words, "CLCONFORM_"+variable)
			}
		}
		focus := "-ginkgo.focus= " + regexp.QuoteMeta(name) + "$"
		return isolate.Command(append(words, "go", "test", "-count=1", strings.TrimSuffix(info.Path, ".test"), focus)...)
	}
}
