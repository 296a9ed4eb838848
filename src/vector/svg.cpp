#include "vector/svg.hpp"

#include <simdutf.h>

#include <charconv>

#include "base/fail.hpp"
#include "base/unicode.hpp"
#include "image/encode.hpp"

namespace tondo {
namespace {

constexpr std::size_t fills_per_job = 4096;
/// An object may have thousands of groups, which each repeat its name.
constexpr std::size_t longest_title = 256;
/// Some parsers refuse attributes of megabytes.
constexpr std::size_t lines_per_path = 4096;

std::string base64_of(std::span<const std::uint8_t> bytes) {
    std::string text(simdutf::base64_length_from_binary(bytes.size()), '\0');
    text.resize(simdutf::binary_to_base64(bytes, text));
    return text;
}

/// Writes elements, with points to a hundredth of a pixel.
class SvgText {
public:
    explicit SvgText(const View& view) : origin_(convert<double>(view.center_pixel()) + 0.5) {}

    std::string text;

    /// Consecutive opaque fills of one colour make one path, which has no seams within it.
    void add_fills(std::span<const Fill> fills) {
        const Vec4<std::uint8_t> color = fills[0].color;
        if (std::ranges::any_of(fills, [](const Fill& fill) { return !fill.seams.empty(); })) {
            text += R"(<path class="seam" stroke=")";
            add_color(color);
            text += R"(" d=")";
            for (const Fill& fill : fills) {
                for (const auto& [from, to] : fill.seams) add_line(from, to);
            }
            end_path();
        }
        text += R"(<path fill=")";
        add_color(color);
        if (color.w < 255) text += formatted(R"(" fill-opacity="{:.3})", color.w / 255.0);
        text += R"(" d=")";
        for (const Fill& fill : fills) {
            for (const Vec2d& corner : fill.outline) add_point(&corner == fill.outline.data() ? 'M' : ' ', corner);
            text += 'Z';
        }
        end_path();
    }

    void add_line(const Vec2d& from, const Vec2d& to) {
        if (pen_ != from) add_point('M', from);
        add_point(' ', to);
        pen_ = to;
    }

    void end_path() {
        text += "\"/>\n";
        pen_.reset();
    }

    void add_color(const Vec4<std::uint8_t>& color) {
        constexpr std::string_view digits = "0123456789abcdef";
        text += '#';
        for (const unsigned level : {color.x, color.y, color.z}) text += {digits[level >> 4U], digits[level & 15U]};
    }

private:
    void add_point(char command, const Vec2d& point) {
        add_number(command, point.x + origin_.x);
        add_number(',', point.y + origin_.y);
    }

    void add_number(char before, double value) {
        std::array<char, 32> letters{before, '-'};
        const long long hundredths = std::llround(100 * value);
        char* end = std::to_chars(&letters[hundredths < 0 ? 2 : 1], &letters[24], std::abs(hundredths) / 100).ptr;
        if (const auto rest = static_cast<int>(std::abs(hundredths) % 100); rest != 0) {
            *end++ = '.';
            *end++ = static_cast<char>('0' + rest / 10);
            if (rest % 10 != 0) *end++ = static_cast<char>('0' + rest % 10);
        }
        text.append(letters.data(), end);
    }

    Vec2d origin_;
    std::optional<Vec2d> pen_;
};

void add_backdrop(SvgText& svg, const Image<std::uint8_t>& backdrop, Size size) {
    if (backdrop.empty()) return;
    const std::string extent = formatted(R"(width="{}" height="{}")", size.width, size.height);
    if (backdrop.size.area() > 1) {
        svg.text += formatted("<image {} href=\"data:image/png;base64,{}\"/>\n", extent,
                              base64_of(encode_png(backdrop, SampleMeaning::srgb)));
        return;
    }
    svg.text += formatted(R"(<rect {} fill=")", extent);
    svg.add_color({backdrop.values[0], backdrop.values[1], backdrop.values[2], 255});
    svg.end_path();
}

std::vector<std::string> fill_texts(std::span<const Fill> fills, const PreparedScene& scene, const View& view) {
    const auto object_of = [&](std::size_t fill) { return scene.draws()[scene.draw_of(fills[fill].element)].object; };
    std::vector<std::string> texts(fills.size() / fills_per_job + 1);
    parallel_ranges(fills.size(), fills_per_job, [&](std::size_t begin, std::size_t end) {
        SvgText svg(view);
        for (std::size_t first = begin, next = begin; first < end; first = next) {
            const std::uint32_t object = object_of(first);
            if (first == 0 || object_of(first - 1) != object) {
                const auto name = scene.object_names().find(object);
                const std::string_view title = name == scene.object_names().end() ? std::string_view() : name->second;
                svg.text += "<g><title>" + xml_text(title, longest_title) + "</title>\n";
            }
            const auto joins = [&](std::size_t fill) {
                return fills[first].is_opaque && fills[fill].color == fills[first].color && object_of(fill) == object;
            };
            for (++next; next < end && joins(next);) ++next;
            svg.add_fills(fills.subspan(first, next - first));
            if (next == fills.size() || object_of(next) != object) svg.text += "</g>\n";
        }
        texts[begin / fills_per_job] = std::move(svg.text);
    });
    return texts;
}

}  // namespace

std::string xml_text(std::string_view bytes, std::size_t most_letters) {
    constexpr std::array<std::string_view, 5> entities{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    std::string text;
    for (std::size_t count = 0; count < most_letters && !bytes.empty(); ++count) {
        const char32_t letter = take_letter(bytes);
        const bool is_barred =
            letter < 0x20 || (letter >= 0x7F && letter < 0xA0) || letter == 0xFFFE || letter == 0xFFFF;
        if (const std::size_t markup = std::u32string_view(U"&<>\"'").find(letter); markup < entities.size()) {
            text += entities[markup];
        } else {
            append_utf8(is_barred ? U'\uFFFD' : letter, text);
        }
    }
    return text;
}

std::string write_svg(const Drawing& drawing, const PreparedScene& scene, const View& view) {
    SvgText svg(view);
    svg.text = formatted(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n"
        "<style>.seam{{fill:none;stroke-width:{2};stroke-linejoin:bevel;vector-effect:non-scaling-stroke}}</style>\n",
        view.size.width, view.size.height, seam_stroke);
    add_backdrop(svg, drawing.backdrop, view.size);
    for (const std::string& text : fill_texts(drawing.fills, scene, view)) svg.text += text;
    for (std::size_t first = 0; first < drawing.lines.size(); first += lines_per_path) {
        svg.text += formatted(R"(<path fill="none" stroke="#000000" stroke-width="{}" stroke-linecap="round" )"
                              R"(stroke-linejoin="round" d=")",
                              drawing.line_width);
        const auto lines = std::span(drawing.lines).subspan(first);
        for (const auto& [from, to] : lines.first(std::min(lines_per_path, lines.size())))
            svg.add_line({from.x, from.y}, {to.x, to.y});
        svg.end_path();
    }
    return std::move(svg.text) + "</svg>\n";
}

}  // namespace tondo
