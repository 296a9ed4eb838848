#include "pipeline/target.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "pipeline/cube.hpp"
#include "pipeline/link.hpp"

namespace tondo::gl {
namespace {

TextureStorage* storage_of(const Texture& texture) { return texture ? &texture.storage() : nullptr; }

void check(const Rectangle& rectangle) {
    const auto [width, height] = rectangle.size;
    if (std::min(width, height) < 0 || std::max(width, height) > limits::picture_side ||
        std::min(rectangle.x, rectangle.y) < -limits::picture_side ||
        std::max(rectangle.x, rectangle.y) > limits::picture_side) {
        fail("a viewport or scissor cannot be {}x{} at {},{}", width, height, rectangle.x, rectangle.y);
    }
}

}  // namespace

Attachments::Attachments(const Framebuffer& framebuffer)
    : depth(storage_of(framebuffer.depth)), stencil(storage_of(framebuffer.stencil)) {
    if (framebuffer.colors.size() > max_color_targets) fail("a framebuffer has at most {} colours", max_color_targets);
    for (const Texture& texture : framebuffer.colors) {
        if (texture && texture.format() >= Format::depth32f) fail("a depth or stencil texture cannot take colours");
        colors.push_back(storage_of(texture));
    }
    if (depth != nullptr && depth->format() != Format::depth32f) fail("a framebuffer's depth must be depth32f");
    if (stencil != nullptr && stencil->format() != Format::stencil8) fail("a framebuffer's stencil must be stencil8");
    const std::vector<TextureStorage*> textures = all();
    if (textures.empty()) fail("the framebuffer has no texture");
    if (framebuffer.face < none || framebuffer.face >= cube_faces) fail("a cube has no face {}", framebuffer.face);

    size = textures[0]->size();
    first_face = std::max(framebuffer.face, 0);
    face_count = framebuffer.face == none ? textures[0]->faces() : 1;
    for (const TextureStorage* const texture : textures) {
        if (texture->size() != size) fail("the framebuffer's textures differ in size");
        if (framebuffer.face == none && texture->faces() != face_count) {
            fail("a framebuffer with both cubes and 2D textures must name a face");
        }
    }
}

std::vector<TextureStorage*> Attachments::all() const {
    std::vector<TextureStorage*> textures = colors;
    textures.insert(textures.end(), {depth, stencil});
    std::erase(textures, nullptr);
    return textures;
}

Surface::Surface(TextureStorage* storage, int face, Vec2<int> pixel) {
    if (storage == nullptr) return;
    corner = storage->texel(0, storage->faces() == 1 ? 0 : face, pixel.x, pixel.y);
    pitch = storage->pitch();
    format = storage->format();
}

Window::Window(Size framebuffer, const Draw& draw) {
    const Rectangle whole{.size = framebuffer};
    const Rectangle viewport = draw.viewport.value_or(whole);
    Vec2<int> low{0, 0};
    Vec2<int> high{framebuffer.width, framebuffer.height};
    for (const Rectangle& limit : {viewport, draw.scissor.value_or(whole)}) {
        check(limit);
        low = {std::max(low.x, limit.x), std::max(low.y, limit.y)};
        high = {std::min(high.x, limit.x + limit.size.width), std::min(high.y, limit.y + limit.size.height)};
    }
    size_ = {std::max(high.x - low.x, 0), std::max(high.y - low.y, 0)};
    center_ = {low.x + size_.width / 2, low.y + size_.height / 2};
    scale_ = Vec2f{to_float(viewport.size.width), to_float(viewport.size.height)} / 2;
    offset_ = convert<float>(Vec2<int>{viewport.x, viewport.y} - center_) + scale_ - 0.5F;
}

}  // namespace tondo::gl
