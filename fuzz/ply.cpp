#include "models.hpp"

void tondo::fuzz::take_input(const std::string& input) { read_and_pose(input, ModelFormat::ply); }
