// The input is the XML of the model, and of a second part that it may name.

#include "models.hpp"
#include "support/zip.hpp"

void tondo::fuzz::take_input(const std::string& input) {
    const test::ZipEntries parts{{"b.model", input}, {"a.tga", test::tga_of(2, {0xFF8080FF, 0x10203040})}};
    read_and_pose(test::package_of(input, parts, test::Packing::stored), ModelFormat::three_mf);
}
