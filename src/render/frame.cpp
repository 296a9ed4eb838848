#include "tondo/frame.hpp"

#include <array>
#include <utility>
#include <variant>
#include <vector>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "image/encode.hpp"
#include "render/names.hpp"
#include "render/output_format.hpp"
#include "render/quantize.hpp"

namespace tondo {
namespace {

using Source = std::variant<const Image<std::uint8_t>*, const Image<float>*, const Image<std::uint32_t>*>;

Source source_of(const Frame& frame, Pass pass, FileFormat format) {
    switch (pass) {
        case Pass::color:
            return color_forms_for(format).display ? Source(&frame.color) : Source(&frame.linear);
        case Pass::depth:
            return &frame.depth;
        case Pass::distance:
            return &frame.distance;
        case Pass::normal:
            return &frame.normal;
        case Pass::position:
            return &frame.position;
        case Pass::albedo:
            return &frame.albedo;
        case Pass::uv:
            return &frame.uv;
        case Pass::id:
            return &frame.id;
    }
    fail<UsageError>("there is no pass number {}", static_cast<int>(pass));
}

/// As EXR names them. Vectors go in R, G and B, which every reader opens.
std::vector<const char*> channels_of(Pass pass) {
    if (pass == Pass::color) return {"R", "G", "B", "A"};
    if (pass == Pass::depth || pass == Pass::distance) return {"Z"};
    if (pass == Pass::id) return {"id"};
    return {"R", "G", "B"};
}

/// Writes one pass to one file, by the type of its samples.
struct PassWriter {
    const std::filesystem::path& path;
    FileFormat format;
    Pass pass;
    const Options& options;

    /// `write_file` names the path in its own messages; this does so for those of `encode`.
    template <class Encode>
    void write_encoded(Encode encode) const {
        write_file(path, within(path.string(), encode));
    }

    template <class Sample>
    void write_exactly(const Image<Sample>& image) const {
        if (format == FileFormat::exr) {
            write_encoded([&] { return encode_exr(image, channels_of(pass)); });
        } else {
            const Buffer<std::uint8_t> header = npy_header(image);
            write_file(path, std::array{std::span(header), bytes_of(image)});
        }
    }

    void write(const Image<std::uint8_t>& image) const {
        if (format == FileFormat::png) {
            const SampleMeaning meaning = pass == Pass::normal ? SampleMeaning::data : SampleMeaning::srgb;
            write_encoded([&] { return encode_png(image, meaning); });
        } else if (format == FileFormat::jpg) {
            write_encoded([&] { return encode_jpeg(image, options.quality); });
        } else if (format == FileFormat::webp) {
            write_encoded([&] { return encode_webp(image, options.quality); });
        } else {
            write_file(path, bytes_of(image));
        }
    }

    void write(const Image<float>& image) const {
        const int channels = format == FileFormat::png ? 3 : 4;
        if (holds_floats(format)) {
            write_exactly(image);
        } else if (pass == Pass::normal) {
            write(quantize_normals(image, channels));
        } else if (pass == Pass::albedo) {
            write(quantize_albedo(image, channels));
        } else if (pass == Pass::uv) {
            write_encoded([&] { return encode_png(quantize_uvs(image)); });
        } else {
            write_encoded([&] { return encode_png(quantize_lengths(image, options.depth_scale)); });
        }
    }

    void write(const Image<std::uint32_t>& image) const {
        if (holds_floats(format)) {
            write_exactly(image);
        } else {
            write_encoded([&] { return encode_png(quantize_ids(image)); });
        }
    }
};

}  // namespace

void Frame::save(const std::filesystem::path& path, Pass pass, const Options& options) const {
    validate(options);
    const FileFormat format = output_format(path, options);
    const auto check_and_write = [&](const auto* image) {
        check_format_holds(format, pass, image->size);
        if (image->empty()) {
            fail<UsageError>("{}: the frame was rendered without the {} pass that {} needs", path.string(),
                             name_of(pass), name_of(format));
        }
        if (const std::size_t channels = channels_of(pass).size();
            std::cmp_not_equal(image->channels, channels) || image->values.size() != image->size.area() * channels) {
            fail<UsageError>("{}: the {} pass must have {} values a pixel", path.string(), name_of(pass), channels);
        }
        with_threads(options.threads, [&] { PassWriter{path, format, pass, options}.write(*image); });
    };
    std::visit(check_and_write, source_of(*this, pass, format));
}

}  // namespace tondo
