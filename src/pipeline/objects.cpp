// Buffers and textures, and the ways in and out of them.

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "pipeline/cube.hpp"
#include "pipeline/texture_storage.hpp"

namespace tondo::gl {
namespace {

/// A gather reads four words where it may need one.
constexpr std::size_t buffer_padding = 16;
constexpr std::size_t rows_per_job = 64;

/// Calls `work(image_row, texture_row)` for each row of a face.
void for_each_row(const TextureStorage& storage, int face, const std::function<void(int, int)>& work) {
    if (face < 0 || face >= storage.faces()) fail("the texture has no face {}", face);
    const int height = storage.size().height;
    parallel_ranges(height, rows_per_job, [&](std::size_t begin, std::size_t end) {
        for (int row = static_cast<int>(begin); row < static_cast<int>(end); ++row) {
            work(row, storage.faces() == cube_faces ? row : height - 1 - row);
        }
    });
}

template <class T>
void check_fits(const Image<T>& image, const TextureStorage& storage) {
    if (image.size != storage.size() || image.channels < 1 || image.channels > 4 ||
        image.values.size() != image.size.area() * image.channels) {
        fail("the texture takes an image of {}x{} with 1 to 4 channels, not one of {}x{} with {}", storage.size().width,
             storage.size().height, image.size.width, image.size.height, image.channels);
    }
}

/// Calls `take(x, count, values)` for each vector of texels in a row, with integers as floats.
template <class Take>
void read_row(const TextureStorage& storage, int face, int row, const Take& take) {
    const int width = storage.size().width;
    for (int x = 0; x < width; x += lane_count) {
        const Vec4<Floats> values = storage.fetch(0, face, min(lane_indices() + x, width - 1), row);
        const auto number = [&](Floats value) {
            return is_integer(storage.format()) ? to_float(float_bits(value)) : value;
        };
        take(x, std::min(lane_count, width - x),
             Vec4<Floats>{number(values.x), number(values.y), number(values.z), number(values.w)});
    }
}

bool is_stored_as_is(const Image<float>& image, Format format) {
    return !has_byte_channels(format) && !is_integer(format) && image.channels == channel_count(format);
}

}  // namespace

BufferObject::BufferObject(std::span<const std::byte> bytes)
    : bytes_(std::make_shared<Buffer<std::uint8_t>>(bytes.size() + buffer_padding)) {
    write(0, bytes);
}

void BufferObject::write(std::size_t offset, std::span<const std::byte> bytes) {
    const std::size_t size = this->bytes().size();
    if (offset > size || bytes.size() > size - offset) {
        fail("{} bytes at {} do not fit in a buffer of {}", bytes.size(), offset, size);
    }
    if (!bytes.empty()) std::memcpy(bytes_->data() + offset, bytes.data(), bytes.size());
}

std::span<const std::uint8_t> BufferObject::bytes() const {
    if (bytes_ == nullptr) return {};
    return {bytes_->data(), bytes_->size() - buffer_padding};
}

Texture::Texture(Size size, Format format) : storage_(std::make_shared<TextureStorage>(size, format, 1)) {}
Texture::Texture(const Image<std::uint8_t>& image, Format format) : Texture(image.size, format) { write(image); }
Texture::Texture(const Image<float>& image, Format format) : Texture(image.size, format) { write(image); }

Texture Texture::cube(int side, Format format) {
    Texture texture;
    texture.storage_ = std::make_shared<TextureStorage>(Size{side, side}, format, cube_faces);
    return texture;
}

TextureStorage& Texture::storage() const {
    if (storage_ == nullptr) fail("the texture has not been made");
    return *storage_;
}

Size Texture::size() const { return storage().size(); }
Format Texture::format() const { return storage().format(); }

void Texture::write(const Image<std::uint8_t>& image, int face) {
    if (!has_byte_channels(format())) fail("only rgba8 and srgb8_alpha8 are written as bytes");
    check_fits(image, *storage_);
    for_each_row(*storage_, face, [&](int image_row, int row) {
        float* const texels = storage_->texel(0, face, 0, row);
        if (image.channels == 4) {
            std::memcpy(texels, image.at(0, image_row), sizeof(float) * image.size.width);
            return;
        }
        for (int x = 0; x < image.size.width; ++x) {
            std::array<std::uint8_t, 4> bytes{0, 0, 0, 255};
            std::copy_n(image.at(x, image_row), image.channels, bytes.begin());
            std::memcpy(texels + x, bytes.data(), bytes.size());
        }
    });
    storage_->touch();
}

void Texture::write(const Image<float>& image, int face) {
    check_fits(image, storage());
    for_each_row(*storage_, face, [&](int image_row, int row) {
        if (is_stored_as_is(image, format())) {
            std::copy_n(image.at(0, image_row), image.size.width * image.channels, storage_->texel(0, face, 0, row));
            return;
        }
        for (int x = 0; x < image.size.width; x += lane_count) {
            const int count = std::min(lane_count, image.size.width - x);
            const auto channel = [&](int index) {
                LaneArray<float> lanes = Floats(index == 3 ? 1 : 0);
                for (int lane = 0; lane < count && index < image.channels; ++lane) {
                    lanes.values[lane] = image.at(x + lane, image_row)[index];
                }
                const Floats values = load(lanes.values.data());
                return is_integer(storage_->format()) ? float_from_bits(to_int(values)) : values;
            };
            storage_->put(0, face, x, row, {channel(0), channel(1), channel(2), channel(3)}, count);
        }
    });
    storage_->touch();
}

void Texture::read(Image<std::uint8_t>& image, int face) const {
    image.reshape(size(), 4);
    for_each_row(*storage_, face, [&](int image_row, int row) {
        if (has_byte_channels(format())) {
            std::memcpy(image.at(0, image_row), storage_->texel(0, face, 0, row), sizeof(float) * image.size.width);
            return;
        }
        read_row(*storage_, face, row, [&](int x, int count, const Vec4<Floats>& values) {
            const LaneArray<float> pixels = encode_texels(Format::rgba8, values).x;
            std::memcpy(image.at(x, image_row), pixels.values.data(), sizeof(float) * count);
        });
    });
}

void Texture::read(Image<float>& image, int face) const {
    image.reshape(size(), channel_count(format()));
    for_each_row(*storage_, face, [&](int image_row, int row) {
        float* next = image.at(0, image_row);
        if (is_stored_as_is(image, format())) {
            std::copy_n(storage_->texel(0, face, 0, row), image.size.width * image.channels, next);
            return;
        }
        read_row(*storage_, face, row, [&](int /*x*/, int count, const Vec4<Floats>& values) {
            const std::array<LaneArray<float>, 4> channels{values.x, values.y, values.z, values.w};
            for (int lane = 0; lane < count; ++lane) {
                for (int channel = 0; channel < image.channels; ++channel) *next++ = channels[channel][lane];
            }
        });
    });
}

}  // namespace tondo::gl
