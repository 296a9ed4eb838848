#pragma once

// What the elements of a file mean.

#include "formats/cells.hpp"
#include "formats/ply/rows.hpp"

namespace tondo::ply {

/// Reads every element of the file.
Contents read_elements(const Header& header, RowReader& rows);

}  // namespace tondo::ply
