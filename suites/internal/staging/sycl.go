package staging

import (
	_ "embed"

	"clconform/reference/lanes"
	"clconform/suites/internal/subgroups"
	"clconform/suites/internal/sycl"
)

// SYCLSource begins a SYCL program that stages tiles. It has the routes Indexed, Emulated and [GroupLoad].
//
//go:embed staging.hpp.txt
var SYCLSource string

// GroupLoad is the route through group_load and group_store, of sycl_ext_oneapi_group_load_store.
const GroupLoad subgroups.Route = "group_load"

// CutOptions passes a cut to the function cut_of in [SYCLSource].
func CutOptions(c lanes.Cut) sycl.Options {
	return sycl.Options{"cut_m": c.M, "cut_n": c.N, "cut_k": c.K, "columns_a": c.ColumnsA, "columns_b": c.ColumnsB}
}
