#include "pipeline/sampling.hpp"

#include "pipeline/cube.hpp"
#include "pipeline/filter.hpp"
#include "pipeline/slots.hpp"

namespace tondo::gl {
namespace {

using Operation = glsl::TextureOperation;
using Slots = glsl::TextureSlots;

static_assert(group_lanes == twin_lane_count);

/// The slots of one call.
class Request {
public:
    explicit Request(float* slots) : slots_(slots) {}

    TONDO_KERNEL TwinFloats real(int slot) const { return load_twin(slots_ + slot * group_lanes); }
    TONDO_KERNEL TwinInts integer(int slot) const { return float_bits(real(slot)); }
    TONDO_KERNEL Vec2<TwinFloats> pair(int first) const { return {real(first), real(first + 1)}; }
    TONDO_KERNEL Vec3<TwinFloats> triple(int first) const { return {real(first), real(first + 1), real(first + 2)}; }
    TONDO_KERNEL Footprint<TwinFloats> footprint() const {
        return {pair(Slots::coordinates), pair(Slots::per_x), pair(Slots::per_y)};
    }

    TONDO_KERNEL void answer(const Vec4<TwinFloats>& value) const {
        float* const result = slots_ + Slots::result * group_lanes;
        store(result, value.x);
        store(result + group_lanes, value.y);
        store(result + 2 * group_lanes, value.z);
        store(result + 3 * group_lanes, value.w);
    }

private:
    float* slots_;
};

void sample_stack(const TextureStack& stack, Operation operation, Request request) {
    Footprint<TwinFloats> footprint = request.footprint();
    if (operation == Operation::at_level) {
        // The footprint from which `rough_log2` gives that level back.
        const TwinFloats length2 =
            float_from_bits(to_int((clamp(request.real(Slots::level), 0, 16) * 2 + 127) * 0x1p23F));
        footprint.per_x = footprint.per_y = {sqrt(length2) / to_float(stack.size.width), 0};
    }
    Taps<TwinFloats> taps;
    find_taps(stack, footprint, taps);
    const Texel<TwinFloats> texel = filter_taps(stack, taps);
    request.answer(stack.words == TexelWords::color ? texel.color : texel.data);
}

Edge edge_of(const BoundTexture& texture, Wrap wrap) {
    if (texture.storage->faces() == cube_faces) return Edge::next_face;
    if (wrap == Wrap::clamp) return texture.sampler.border ? Edge::border_color : Edge::clamp;
    return wrap == Wrap::repeat ? Edge::repeat : Edge::mirror;
}

TwinFloats level_of_detail(const TextureStorage& storage, Request request) {
    Footprint<TwinFloats> footprint = request.footprint();
    if (storage.faces() == cube_faces) {
        const Vec3<TwinFloats> direction = request.triple(Slots::coordinates);
        const CubeFace<TwinFloats> face(direction);
        footprint.per_x = face.uv_step(direction, request.triple(Slots::per_x));
        footprint.per_y = face.uv_step(direction, request.triple(Slots::per_y));
    }
    return detail::level_of_detail(storage.size(), footprint);
}

Vec4<TwinFloats> sample(const BoundTexture& texture, Operation operation, Vec2<int> offset, Request request) {
    const TextureStorage& storage = *texture.storage;
    const Sampler& sampler = texture.sampler;
    TexturePlace place{0, request.pair(Slots::coordinates), request.real(Slots::reference)};
    if (storage.faces() == cube_faces) {
        const CubeFace<TwinFloats> face(request.triple(Slots::coordinates));
        place.face = face.index();
        place.uv = face.uv(request.triple(Slots::coordinates));
    }
    const LevelFilter filter{storage,
                             {edge_of(texture, sampler.wrap_u), edge_of(texture, sampler.wrap_v)},
                             offset,
                             sampler.border.value_or(Vec4f{}),
                             texture.compares ? std::optional(sampler.compare) : std::nullopt};
    const TwinMask minifies_nearest(sampler.minify == Filter::nearest);
    if (sampler.mip == MipFilter::off && sampler.minify == sampler.magnify)
        return filter.at(place, 0, minifies_nearest);

    const TwinFloats detail =
        operation == Operation::at_level ? request.real(Slots::level) : level_of_detail(storage, request);
    const TwinMask nearest =
        (detail > 0 && minifies_nearest) || (!(detail > 0) && TwinMask(sampler.magnify == Filter::nearest));
    const int last = sampler.mip == MipFilter::off ? 0 : storage.level_count() - 1;
    TwinFloats level = clamp(detail, 0, to_float(last));
    if (sampler.mip == MipFilter::nearest) level = floor(level + 0.5F);
    const TwinFloats to_coarser = level - floor(level);
    const Vec4<TwinFloats> finer = filter.at(place, to_int(level), nearest);
    if (!any(to_coarser > 0)) return finer;
    return mix(finer, filter.at(place, min(to_int(level) + 1, last), nearest), to_coarser);
}

/// Zero outside the texture.
Vec4<TwinFloats> fetch(const BoundTexture& texture, Vec2<int> offset, Request request) {
    const TextureStorage& storage = *texture.storage;
    const TwinInts wanted_level = request.integer(Slots::level);
    const TwinInts level =
        clamp(wanted_level, 0, texture.sampler.mip == MipFilter::off ? 0 : storage.level_count() - 1);
    const Vec2<TwinInts> size = storage.sizes(level);
    const Vec2<TwinInts> wanted{request.integer(Slots::coordinates) + offset.x,
                                request.integer(Slots::coordinates + 1) + offset.y};
    const Vec2<TwinInts> at{clamp(wanted.x, 0, size.x - 1), clamp(wanted.y, 0, size.y - 1)};
    const TwinMask is_inside = as_mask(level == wanted_level && at.x == wanted.x && at.y == wanted.y);
    const Vec4<TwinFloats> value = storage.fetch(level, 0, at.x, at.y);
    const auto kept = [&](const TwinFloats& channel) { return select(is_inside, channel, TwinFloats(0)); };
    return {kept(value.x), kept(value.y), kept(value.z), kept(value.w)};
}

void answer(glsl::Host* host, int sampler, int operation_number, int offset_x, int offset_y, float* slots) {
    const BoundTexture& texture = static_cast<TextureHost*>(host)->textures[sampler];
    const auto operation = static_cast<Operation>(operation_number);
    const Request request(slots);
    if (texture.storage == nullptr) {
        request.answer({0, 0, 0, 0});
    } else if (operation == Operation::size) {
        const Vec2<TwinInts> size = texture.storage->sizes(clamp(request.integer(Slots::level), 0, 31));
        request.answer({float_from_bits(size.x), float_from_bits(size.y), 0, 0});
    } else if (operation == Operation::fetch) {
        request.answer(fetch(texture, {offset_x, offset_y}, request));
    } else if (texture.stack && offset_x == 0 && offset_y == 0) {
        sample_stack(*texture.stack, operation, request);
    } else {
        request.answer(sample(texture, operation, {offset_x, offset_y}, request));
    }
}

}  // namespace

TextureHost::TextureHost(std::span<const BoundTexture> bound) : Host{.read_texture = answer}, textures(bound) {}

}  // namespace tondo::gl
