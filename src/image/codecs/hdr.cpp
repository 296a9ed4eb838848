// Radiance's RGBE pictures (Ward, "Real Pixels", Graphics Gems II). Values are taken as stored: like the tools that
// environment maps come from, this ignores EXPOSURE lines and does not add half a step to the mantissas.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <vector>

#include "base/fail.hpp"
#include "image/codecs/decoders.hpp"

namespace tondo {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

/// One half of the resolution line, such as "-Y 512". Y points up.
struct ScanAxis {
    bool is_vertical = false;
    bool is_reversed = false;  ///< Against our order, which is rightwards and downwards.
    std::int64_t count = 0;

    int position(int index) const { return is_reversed ? static_cast<int>(count) - 1 - index : index; }
};

struct Layout {
    ScanAxis across_scanlines;
    ScanAxis along_scanline;
    Size size;
    std::string_view pixels;
};

std::string_view take_line(std::string_view& text) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) fail("the header is cut short");
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end + 1);
    return line.substr(0, line.find_last_not_of(" \r") + 1);
}

ScanAxis take_axis(std::string_view& line) {
    const auto skip_spaces = [&] { line.remove_prefix(std::min(line.find_first_not_of(' '), line.size())); };
    skip_spaces();
    const std::string_view name = line.substr(0, 2);
    line.remove_prefix(name.size());
    skip_spaces();
    ScanAxis axis{.is_vertical = name.ends_with('Y'), .is_reversed = name == "+Y" || name == "-X"};
    const auto [end, problem] = std::from_chars(line.data(), line.data() + line.size(), axis.count);
    if (problem != std::errc() || !(axis.is_reversed || name == "-Y" || name == "+X")) {
        fail("the header is not followed by a size such as \"-Y 512 +X 1024\"");
    }
    line.remove_prefix(end - line.data());
    return axis;
}

Layout read_layout(std::span<const std::uint8_t> file) {
    std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    for (std::string_view line = take_line(text); !line.empty(); line = take_line(text)) {
        if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
            fail("only the format 32-bit_rle_rgbe can be read");
        }
    }
    std::string_view resolution = take_line(text);
    const ScanAxis across = take_axis(resolution);
    const ScanAxis along = take_axis(resolution);
    if (across.is_vertical == along.is_vertical) fail("the size names one axis twice");
    const Size size = across.is_vertical ? checked_image_size(along.count, across.count)
                                         : checked_image_size(across.count, along.count);
    return {across, along, size, text};
}

class ScanlineReader {
public:
    explicit ScanlineReader(std::string_view bytes) : rest_(bytes) {}

    void read(std::span<Rgbe> scanline) {
        // No pixel starts like this, since the largest of its mantissas is at least 128.
        const bool is_planar = scanline.size() >= 8 && rest_.starts_with("\2\2") && rest_.size() > 2 &&
                               static_cast<std::uint8_t>(rest_[2]) < 128;
        if (!is_planar) {
            read_pixels(scanline);
            return;
        }
        const Rgbe mark = take_pixel();
        if (mark[2] * std::size_t{256} + mark[3] != scanline.size()) fail("a scanline has the wrong length");
        for (int channel = 0; channel < 4; ++channel) read_channel(scanline, channel);
    }

private:
    std::string_view take(std::size_t count) {
        if (rest_.size() < count) fail("the pixels are cut short");
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    Rgbe take_pixel() {
        Rgbe pixel{};
        std::ranges::copy(take(4), pixel.begin());
        return pixel;
    }

    /// A code above 128 repeats one value; any other counts the values that follow.
    void read_channel(std::span<Rgbe> rest, int channel) {
        while (!rest.empty()) {
            const auto code = static_cast<std::uint8_t>(take(1)[0]);
            const bool is_run = code > 128;
            const std::size_t count = is_run ? code - 128 : code;
            if (count == 0 || count > rest.size()) fail("a run does not fit its scanline");
            const std::string_view values = take(is_run ? 1 : count);
            for (std::size_t index = 0; index < count; ++index) rest[index][channel] = values[is_run ? 0 : index];
            rest = rest.subspan(count);
        }
    }

    /// Plain pixels, among which (1, 1, 1, n) repeats the last. Several of those in a row are the digits of one count.
    void read_pixels(std::span<Rgbe> scanline) {
        int shift = 0;
        for (std::size_t done = 0; done < scanline.size();) {
            const Rgbe pixel = take_pixel();
            if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
                scanline[done++] = pixel;
                shift = 0;
                continue;
            }
            const std::size_t count = std::size_t{pixel[3]} << shift;
            if (done == 0 || shift > 8 || count > scanline.size() - done) fail("a run does not fit its scanline");
            std::ranges::fill(scanline.subspan(done, count), scanline[done - 1]);
            done += count;
            shift += 8;
        }
    }

    std::string_view rest_;
};

}  // namespace

ImageHeader read_hdr_header(std::span<const std::uint8_t> file) {
    const Size size = read_layout(file).size;
    return {.size = size, .is_float = true, .decode_cost = 6.0 * size.area()};
}

Image<float> decode_hdr(std::span<const std::uint8_t> file) {
    std::array<float, 256> scales{};  // an exponent of 0 means black
    for (int exponent = 1; exponent < 256; ++exponent) scales[exponent] = std::ldexp(1.0f, exponent - (128 + 8));

    const auto [across, along, size, pixels] = read_layout(file);
    Image<float> image(size, 3);
    ScanlineReader reader(pixels);
    std::vector<Rgbe> scanline(along.count);
    for (int line = 0; line < across.count; ++line) {
        reader.read(scanline);
        for (int index = 0; index < along.count; ++index) {
            float* rgb = across.is_vertical ? image.at(along.position(index), across.position(line))
                                            : image.at(across.position(line), along.position(index));
            const Rgbe pixel = scanline[index];
            for (int channel = 0; channel < 3; ++channel) rgb[channel] = pixel[channel] * scales[pixel[3]];
        }
    }
    return image;
}

}  // namespace tondo
