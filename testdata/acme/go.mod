module example.com/acme

go 1.26.0

require clconform v0.0.0

replace clconform => ../..

tool github.com/onsi/ginkgo/v2/ginkgo
