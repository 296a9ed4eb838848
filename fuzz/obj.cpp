// The input is both the model and its library, since each skips the other's lines.

#include "models.hpp"
#include "support/zip.hpp"

void tondo::fuzz::take_input(const std::string& input) {
    const test::ZipEntries entries{{"a.obj", input},
                                   {"a.mtl", input},
                                   {"a.tga", test::tga_of(2, {0xFF8080FF, 0x10203040})},
                                   {"b.tga", test::tga_of(1, {0xFF000000, 0xFFFFFFFF, 0xFF808080})}};
    read_and_pose(test::zip_of(entries, test::Packing::stored), ModelFormat::zip);
}
