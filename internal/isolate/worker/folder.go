package worker

// Env is set in the environment of a worker (the child process that runs a driver), to its Folder.
const Env = "CLCONFORM_WORKER"

// WrappedEnv is set for a worker that runs under a debugger or a similar tool. Such a worker always exits normally.
const WrappedEnv = "CLCONFORM_WRAPPED"

// Folder is a temporary folder that belongs to one worker.
type Folder string

// Vendors is the worker's OCL_ICD_VENDORS, which lists one driver.
func (f Folder) Vendors() string { return string(f) + "/vendors/" }

// Work is the worker's current folder, where drivers write their dumps.
func (f Folder) Work() string { return string(f) + "/work" }
