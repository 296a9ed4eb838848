#include "render/colormaps.hpp"

#include "base/fail.hpp"
#include "base/files.hpp"
#include "image/decode.hpp"
#include "math/lanes.hpp"
#include "render/palettes.hpp"
#include "render/values.hpp"

namespace tondo {
namespace {

constexpr int colormap_width = 1024;

/// Evenly spaced samples of the maps as Matplotlib has them, in the order of `Colormap`. Viridis, magma and plasma are
/// by Stefan van der Walt, Nathaniel Smith and Eric Firing; cividis by Jamie Nunez, Christopher Anderton and Ryan
/// Renslow; coolwarm by Kenneth Moreland.
constexpr std::array<std::string_view, 6> colormap_stops{
    // viridis
    "#440154,#470d60,#48186a,#482374,#472d7b,#453681,#424086,#3f4989,#3b528b,#375a8d,#33638d,"
    "#2f6a8e,#2c728e,#297a8e,#26818e,#23898e,#21908c,#1f988b,#1f9f88,#21a685,#28ae80,#31b57b,"
    "#3ebc74,#4cc26c,#5dc963,#6ece58,#82d34c,#96d83f,#abdc32,#c0df24,#d5e21a,#eae51a,#fde725",
    // magma
    "#000004,#030311,#0a0822,#130d33,#1d1146,#28115a,#36106a,#430f76,#50127c,#5d177f,#691c81,"
    "#762181,#822681,#8f2a81,#9c2e7f,#a9327d,#b63779,#c33b75,#cf4170,#db486a,#e65163,#ee5c5e,"
    "#f5695c,#f9785d,#fb8761,#fd9668,#fea571,#feb47b,#fec387,#fed194,#fde0a2,#fceeb0,#fcfdbf",
    // plasma
    "#0d0887,#220690,#310596,#3f049c,#4c02a1,#5901a5,#6600a7,#7201a8,#7e03a8,#8909a6,#9511a2,"
    "#9f1a9c,#a92396,#b22c8e,#bb3587,#c33e80,#cb4778,#d25071,#d9596a,#e06263,#e66c5c,#eb7555,"
    "#f07f4f,#f48a48,#f89441,#fb9f3a,#fdab33,#feb72d,#fdc328,#fcd025,#f9dd25,#f5eb27,#f0f921",
    // cividis
    "#00224e,#00285b,#002e6a,#043371,#1a386f,#273e6e,#32436d,#3b496c,#434e6c,#4b546c,#52596d,"
    "#5a5f6e,#61656f,#686a71,#6f7073,#757676,#7c7b78,#848179,#8b8778,#938d78,#9b9376,#a39a75,"
    "#aba072,#b3a670,#bbad6c,#c3b469,#ccba64,#d4c15f,#ddc958,#e6d051,#efd748,#f8df3c,#fee838",
    // coolwarm
    "#3b4cc0,#445acc,#4d68d7,#5775e1,#6282ea,#6c8ef1,#779af7,#82a5fb,#8db0fe,#98b9ff,#a3c2fe,"
    "#aec9fc,#b8d0f9,#c2d5f4,#ccd9ee,#d5dbe6,#dddddd,#e5d8d1,#ecd3c5,#f1ccb9,#f4c4ad,#f7bba0,"
    "#f7b194,#f7a687,#f49a7b,#f18d6f,#ec7f63,#e57058,#de604d,#d55042,#cb3e38,#c0282f,#b40426",
    // gray
    "#000000,#ffffff"};

std::vector<PackedColor> stops_of(const ColorList& list) {
    std::vector<PackedColor> stops(list.colors.size());
    std::ranges::transform(list.colors, stops.begin(), packed_color);
    return stops;
}

std::vector<PackedColor> stops_of(Colormap name) {
    ColorList list;
    parse(colormap_stops.at(static_cast<std::size_t>(name)), list);
    return stops_of(list);
}

std::vector<PackedColor> stops_of(const std::filesystem::path& path) {
    const SharedBytes file = read_file(path);
    const Image<std::uint8_t> picture = within(path.string(), [&] { return decode_image(file.bytes); });
    std::vector<PackedColor> stops(picture.size.width);
    std::memcpy(stops.data(), picture.at(0, picture.size.height / 2), stops.size() * sizeof(PackedColor));
    return stops;
}

}  // namespace

Image<std::uint8_t> colormap_row(const ColormapChoice& choice) {
    const std::vector<PackedColor> stops = std::visit([](const auto& source) { return stops_of(source); }, choice);
    const auto stop = [&](std::size_t index) {
        return convert<double>(std::bit_cast<Vec4<std::uint8_t>>(stops[std::min(index, stops.size() - 1)]));
    };
    Image<std::uint8_t> row({colormap_width, 1}, 4);
    for (int x = 0; x < colormap_width; ++x) {
        const double place = x * static_cast<double>(stops.size() - 1) / (colormap_width - 1);
        const auto below = static_cast<std::size_t>(place);
        const auto color = convert<std::uint8_t>(mix(stop(below), stop(below + 1), place - std::floor(place)) + 0.5);
        std::ranges::copy(std::array<std::uint8_t, 4>{color.x, color.y, color.z, 255}, row.at(x, 0));
    }
    return row;
}

}  // namespace tondo
