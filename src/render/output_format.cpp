#include "render/output_format.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "image/encode.hpp"
#include "render/frame_passes.hpp"
#include "render/values.hpp"

namespace tondo {
namespace {

bool holds(FileFormat format, const PassChoice& pass) {
    if (format == FileFormat::ply || format == FileFormat::svg) return pass == PassChoice(Pass::color);
    const bool fits_16_bits = pass != PassChoice(Pass::position);
    return holds_floats(format) || is_picture(pass) || (format == FileFormat::png && fits_16_bits);
}

}  // namespace

FileFormat output_format(const std::filesystem::path& path, const Options& options) {
    if (options.format) return *options.format;
    if (path == "-") return FileFormat::png;

    const std::string extension = extension_of(path);
    const std::vector<std::string_view> known = split(names_of(FileFormat{}), "|");
    if (extension.empty()) {
        fail<UsageError>("{}: no extension names the format; add one of {}, or give --format", path.string(),
                         join(known, ", "));
    }
    const std::optional<std::size_t> index = find_name(extension, names_of(FileFormat{}));
    if (!index) fail<UsageError>("{}: {}", path.string(), unknown_word("format", extension, known));
    return static_cast<FileFormat>(*index);
}

void check_format_holds(FileFormat format, const PassChoice& pass, Size size) {
    if (!holds(format, pass)) {
        fail<UsageError>("{} cannot hold the {} pass; use {}exr or npy", name_of(format), spell(pass),
                         holds(FileFormat::png, pass) ? "png, " : "");
    }
    if (format == FileFormat::webp && std::max(size.width, size.height) > largest_webp_side) {
        fail<UsageError>("webp cannot hold {}x{} pixels, only {} a side; use png or jpg", size.width, size.height,
                         largest_webp_side);
    }
}

ColorForms color_forms_for(FileFormat format) {
    if (format == FileFormat::ply || format == FileFormat::svg)
        return {.display = false, .linear = false, .mesh = format == FileFormat::ply};
    return {.display = !holds_floats(format), .linear = holds_floats(format)};
}

bool holds_floats(FileFormat format) { return format == FileFormat::exr || format == FileFormat::npy; }

bool is_movie(FileFormat format) { return format == FileFormat::mp4 || format == FileFormat::gif; }

bool has_alpha(FileFormat format) { return format != FileFormat::jpg && !is_movie(format); }

}  // namespace tondo
