#pragma once

#include <stdexcept>

#include "tondo/api.hpp"

namespace tondo {

/// Bad input or failed output. The message names the file, the place and the cause.
class TONDO_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option that is unknown, malformed, out of range or at odds with another.
class TONDO_API UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace tondo
