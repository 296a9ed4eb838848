#include "pipeline/sampling.hpp"

#include "pipeline/cube.hpp"
#include "pipeline/filter.hpp"
#include "pipeline/slots.hpp"

namespace tondo::gl {
namespace {

using Operation = glsl::TextureOperation;
using Slots = glsl::TextureSlots;

static_assert(group_lanes == twin_lane_count);

void sample_stack(const TextureStack& stack, Operation operation, float* slots) {
    const auto slot = [&](int index) { return load_twin(slots + index * group_lanes); };
    const auto pair = [&](int first) { return Vec2<TwinFloats>{slot(first), slot(first + 1)}; };
    Footprint<TwinFloats> footprint{pair(Slots::coordinates), pair(Slots::per_x), pair(Slots::per_y)};
    if (operation == Operation::at_level) {
        // The footprint from which `rough_log2` gives that level back.
        const TwinFloats length2 = float_from_bits(to_int((clamp(slot(Slots::level), 0, 16) * 2 + 127) * 0x1p23F));
        footprint.per_x = footprint.per_y = {sqrt(length2) / to_float(stack.size.width), 0};
    }
    Taps<TwinFloats> taps;
    find_taps(stack, footprint, taps);
    const Texel<TwinFloats> texel = filter_taps(stack, taps);
    const Vec4<TwinFloats>& value = stack.words == TexelWords::color ? texel.color : texel.data;
    store(slots + Slots::result * group_lanes, value.x);
    store(slots + (Slots::result + 1) * group_lanes, value.y);
    store(slots + (Slots::result + 2) * group_lanes, value.z);
    store(slots + (Slots::result + 3) * group_lanes, value.w);
}

Edge edge_of(const BoundTexture& texture, Wrap wrap) {
    if (texture.storage->faces() == cube_faces) return Edge::next_face;
    if (wrap == Wrap::clamp) return texture.sampler.border ? Edge::border_color : Edge::clamp;
    return wrap == Wrap::repeat ? Edge::repeat : Edge::mirror;
}

Vec4<Floats> sample(const BoundTexture& texture, Operation operation, Vec2<int> offset, const VectorSlots& slots) {
    const TextureStorage& storage = *texture.storage;
    const Sampler& sampler = texture.sampler;
    const auto triple = [&](int first) {
        return Vec3<Floats>{slots.real(first), slots.real(first + 1), slots.real(first + 2)};
    };
    const Vec3<Floats> at = triple(Slots::coordinates);
    const Vec3<Floats> per_x = triple(Slots::per_x);
    const Vec3<Floats> per_y = triple(Slots::per_y);
    Footprint<Floats> footprint{{at.x, at.y}, {per_x.x, per_x.y}, {per_y.x, per_y.y}};
    Ints face_index = 0;
    if (storage.faces() == cube_faces) {
        const CubeFace<Floats> face(at);
        footprint = {face.uv(at), face.uv_step(at, per_x), face.uv_step(at, per_y)};
        face_index = face.index();
    }
    const TexturePlace place{face_index, footprint.uv, slots.real(Slots::reference)};
    const LevelFilter filter{storage,
                             {edge_of(texture, sampler.wrap_u), edge_of(texture, sampler.wrap_v)},
                             offset,
                             sampler.border.value_or(Vec4f{}),
                             texture.compares ? std::optional(sampler.compare) : std::nullopt};

    const Floats detail =
        operation == Operation::at_level ? slots.real(Slots::level) : detail::level_of_detail(storage.size(), footprint);
    const Mask nearest = (detail > 0 && Mask(sampler.minify == Filter::nearest)) ||
                         (!(detail > 0) && Mask(sampler.magnify == Filter::nearest));
    if (sampler.mip == MipFilter::off) return filter.at(place, 0, nearest);
    Floats level = clamp(detail, 0, to_float(storage.level_count() - 1));
    if (sampler.mip == MipFilter::nearest) level = floor(level + 0.5F);
    const Floats to_coarser = level - floor(level);
    const Vec4<Floats> finer = filter.at(place, to_int(level), nearest);
    if (!any(to_coarser > 0)) return finer;
    return mix(finer, filter.at(place, to_int(ceil(level)), nearest), to_coarser);
}

/// Zero outside the texture.
Vec4<Floats> fetch(const BoundTexture& texture, Vec2<int> offset, const VectorSlots& slots) {
    const TextureStorage& storage = *texture.storage;
    const Ints wanted_level = slots.integer(Slots::level);
    const Ints level = clamp(wanted_level, 0, texture.sampler.mip == MipFilter::off ? 0 : storage.level_count() - 1);
    const Vec2<Ints> size = storage.sizes(level);
    const Vec2<Ints> wanted{slots.integer(Slots::coordinates) + offset.x, slots.integer(Slots::coordinates + 1) + offset.y};
    const Vec2<Ints> at{clamp(wanted.x, 0, size.x - 1), clamp(wanted.y, 0, size.y - 1)};
    const Mask is_inside = as_mask(level == wanted_level && at.x == wanted.x && at.y == wanted.y);
    const Vec4<Floats> value = storage.fetch(level, 0, at.x, at.y);
    const auto kept = [&](Floats channel) { return select(is_inside, channel, Floats(0)); };
    return {kept(value.x), kept(value.y), kept(value.z), kept(value.w)};
}

void answer(glsl::Host* host, int sampler, int operation_number, int offset_x, int offset_y, float* group_slots) {
    const BoundTexture& texture = static_cast<TextureHost*>(host)->textures[sampler];
    const auto operation = static_cast<Operation>(operation_number);
    const bool filters = operation == Operation::by_gradients || operation == Operation::at_level;
    if (texture.stack && filters && offset_x == 0 && offset_y == 0) {
        sample_stack(*texture.stack, operation, group_slots);
        return;
    }
    for (int vector = 0; vector < group_vectors; ++vector) {
        const VectorSlots slots(group_slots + vector * lane_count);
        if (texture.storage == nullptr) {
            slots.put(Slots::result, Vec4<Floats>{0, 0, 0, 0});
        } else if (filters) {
            slots.put(Slots::result, sample(texture, operation, {offset_x, offset_y}, slots));
        } else if (operation == Operation::fetch) {
            slots.put(Slots::result, fetch(texture, {offset_x, offset_y}, slots));
        } else {
            const Vec2<Ints> size = texture.storage->sizes(clamp(slots.integer(Slots::level), 0, 31));
            slots.put(Slots::result, Vec4<Ints>{size.x, size.y, 0, 0});
        }
    }
}

}  // namespace

TextureHost::TextureHost(std::span<const BoundTexture> bound) : Host{.read_texture = answer}, textures(bound) {}

}  // namespace tondo::gl
