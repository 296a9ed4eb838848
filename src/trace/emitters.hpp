#pragma once

// Emissive triangles as lights. One that is left out still shines, but only on the paths that happen to hit it.

#include <vector>

#include "trace/trace_data.hpp"

namespace tondo {

bool can_be_sampled(const Part& part);

/// Appends the part's triangles that shine to `emitters`, and for each element its index there, or `none`, to
/// `indices`.
void add_emitters(const Part& part, int part_index, std::vector<Emitter<float>>& emitters,
                  std::vector<std::int32_t>& indices);

}  // namespace tondo
