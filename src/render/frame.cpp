#include "tondo/frame.hpp"

#include <array>
#include <utility>
#include <variant>
#include <vector>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "image/codecs/gif.hpp"
#include "image/encode.hpp"
#include "image/over_white.hpp"
#include "render/frame_passes.hpp"
#include "render/mesh_file.hpp"
#include "render/output_format.hpp"
#include "render/palettes.hpp"
#include "render/quantize.hpp"
#include "render/values.hpp"

namespace tondo {
namespace {

/// Writes one pass to one file, by the type of its samples.
struct PassWriter {
    const std::filesystem::path& path;
    FileFormat format;
    const PassChoice& pass;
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
        if (format == FileFormat::gif) {
            write_encoded([&] { return encode_gif(reduce_colors(over_white(image), options)); });
        } else if (format == FileFormat::png && options.palette && pass == PassChoice(Pass::color)) {
            write_encoded([&] { return encode_png(reduce_colors(image, options)); });
        } else if (format == FileFormat::png) {
            const SampleMeaning meaning = is_normal(pass) ? SampleMeaning::data : SampleMeaning::srgb;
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
        } else if (is_picture(pass)) {
            write(picture_of(image, pass, channels, tone_curve_of(options)));
        } else if (pass == PassChoice(Pass::uv)) {
            write_encoded([&] { return encode_png(quantize_uvs(image)); });
        } else if (pass != PassChoice(Pass::depth) && pass != PassChoice(Pass::distance)) {
            write_encoded([&] { return encode_png(quantize_shares(image)); });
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

void Frame::save(const std::filesystem::path& path, const PassChoice& pass, const Options& options) const {
    validate(options);
    const FileFormat format = output_format(path, options);
    check_format_holds(format, pass, {});
    if (format == FileFormat::mp4) fail<UsageError>("{}: one frame cannot be saved as mp4", path.string());
    if (format == FileFormat::svg) {
        if (svg.empty()) fail<UsageError>("{}: there is no figure to save: svg needs --mode vector", path.string());
        return write_text(path, svg);
    }
    if (format == FileFormat::ply) {
        if (mesh.indices.empty())
            fail<UsageError>("{}: there are no patches to save: ply needs triangles, and --mode radiosity",
                             path.string());
        return write_file(path, encode_ply(mesh, tone_curve_of(options)));
    }
    const auto write = [&](const auto* image) {
        check_format_holds(format, pass, image->size);
        with_threads(options.threads, [&] { PassWriter{path, format, pass, options}.write(*image); });
    };
    std::visit(write, image_of(*this, pass, format));
}

void Frame::save_layers(const std::filesystem::path& path, std::span<const PassChoice> passes) const {
    if (passes.empty()) fail<UsageError>("{}: no pass is named", path.string());
    std::vector<ExrChannel> channels;
    Size size;
    for (const PassChoice& pass : passes) {
        const auto add = [&](const auto* image) {
            if (!channels.empty() && image->size != size)
                fail<UsageError>("{}: the passes differ in size", path.string());
            size = image->size;
            std::ranges::copy(
                exr_channels(*image, channels_of(pass), pass == PassChoice(Pass::color) ? "" : spell(pass) + '.'),
                std::back_inserter(channels));
        };
        std::visit(add, image_of(*this, pass, FileFormat::exr));
    }
    write_file(path, within(path.string(), [&] { return encode_exr(size, channels); }));
}

}  // namespace tondo
