#pragma once

// Work that leaves Python free to run meanwhile.

#include <Python.h>

#include "tondo/progress.hpp"

namespace tondo::python {

/// While it lasts, this thread does not hold the GIL. If Python has ended by then, the thread sleeps for good.
class ReleasedGil {
public:
    ReleasedGil();
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;
    ~ReleasedGil();

private:
    PyThreadState* state_;
};

/// Makes the process end the work of daemon threads before it takes down the libraries that they use.
void stop_work_at_exit();

/// Throws Python's exception if a signal such as Ctrl-C has come, or `Error` if Python has ended.
ProgressMonitor signal_monitor();

}  // namespace tondo::python
