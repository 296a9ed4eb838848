#pragma once

// Elementary functions to within a few units in the last place, as short series on reduced ranges.

#include "glsl/compiler/term.hpp"

namespace tondo::glsl {

Term sin(const Term& x);
Term cos(const Term& x);
Term atan2(const Term& y, const Term& x);
Term exp2(const Term& x);
Term exp(const Term& x);
/// Of the magnitude of `x`, as is `pow` unless its power is a constant whole number from 1 to 256.
Term log2(const Term& x);
Term log(const Term& x);
Term pow(const Term& x, const Term& y);

}  // namespace tondo::glsl
