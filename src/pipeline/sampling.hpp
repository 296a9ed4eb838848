#pragma once

#include "glsl/kernel.hpp"
#include "pipeline/texture_storage.hpp"

namespace tondo::gl {

/// A texture and a sampler, for one draw. The storage is null for a sampler that the shader does not use.
struct BoundTexture {
    const TextureStorage* storage = nullptr;
    Sampler sampler;
    bool compares = false;
    std::optional<TextureStack> stack;
};

/// Answers a kernel's texture functions.
struct TextureHost : glsl::Host {
    /// By the numbers of the shader's samplers.
    explicit TextureHost(std::span<const BoundTexture> bound);

    std::span<const BoundTexture> textures;
};

}  // namespace tondo::gl
