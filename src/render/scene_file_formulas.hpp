#pragma once

// The shapes of a scene file that are given by formulas. Each is the last to read its table.

#include "render/toml_table.hpp"

namespace tondo {

Primitive read_implicit(TomlTable& table);
Primitive read_parametric(TomlTable& table);

}  // namespace tondo
