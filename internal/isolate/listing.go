package isolate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"clconform/internal/isolate/transport"
	"clconform/internal/isolate/worker"
	"clconform/internal/text/plain"
)

// listing is a driver's answer when it is asked for its devices.
type listing struct {
	worker.Ready
	direct  bool   // the driver was called without an ICD loader
	printed string // its last lines
	failure error
}

// list asks a driver for its devices. It also tries without an ICD loader, if there is none or if the user's file is a
// library, since a vendor's libOpenCL.so need not be an ICD.
func list(ctx context.Context, machine transport.Transport, library, file string, timeout time.Duration) listing {
	ask := func(direct bool) listing {
		request := worker.Start{Library: library, List: true, Direct: direct}
		p, ready, err := start(ctx, machine, request, timeout, Debug{})
		l := listing{Ready: ready, direct: direct, failure: err}
		if p != nil {
			l.printed = plain.Text(lastLines(p.Output().Tail()))
			p.Close()
		}
		return l
	}
	namesLibrary := file != "" && !strings.EqualFold(filepath.Ext(file), ".icd")
	// Such a library takes the place of the loader. Beside one, its calls to its own functions may never return.
	name := filepath.Base(file)
	replacesLoader := namesLibrary && (strings.HasPrefix(name, "libOpenCL") || strings.EqualFold(name, "OpenCL.dll"))
	var direct listing
	if replacesLoader {
		if direct = ask(true); len(direct.Devices) > 0 {
			return direct
		}
	}
	usual := ask(false)
	if len(usual.Devices) > 0 || !usual.NoLoader && !namesLibrary {
		return usual
	}
	if !replacesLoader {
		direct = ask(true)
	}
	if len(direct.Devices) > 0 {
		why := cmp.Or(usual.failure, errors.New("the ICD loader finds no device"))
		direct.Notes = append(direct.Notes, fmt.Sprintf("it is called directly, because otherwise: %v", why))
		return direct
	}
	if usual.NoLoader && namesLibrary {
		why := cmp.Or(direct.failure, errors.New("it offers no device"))
		usual.failure = fmt.Errorf("%w; and the driver does not work without one: %w", usual.failure, why)
	}
	return usual
}
