// Command acme is clconform with one more suite: an example of a vendor's own module.
package main

import (
	"clconform/cli"

	"example.com/acme/suite"
)

func main() { cli.Main(suite.Suite) }
