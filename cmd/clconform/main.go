// Command clconform checks OpenCL drivers against the specification and measures their bandwidth.
package main

import "clconform/cli"

func main() { cli.Main() }
