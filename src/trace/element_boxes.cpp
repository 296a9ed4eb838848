#include "trace/element_boxes.hpp"

#include "base/parallel.hpp"

namespace tondo {
namespace {

/// `radius(part, corner)` grows an element's box.
template <class Radius>
ElementBoxes box_elements(std::span<const Part> parts, const std::function<bool(const Part&)>& chosen,
                          const Radius& radius) {
    std::vector<std::size_t> firsts{0};
    for (const Part& part : parts) firsts.push_back(firsts.back() + (chosen(part) ? part.element_count : 0));
    const std::size_t count = firsts.back();
    Buffer<ElementBox> boxes(count + count / 2 + 64);
    parallel_ranges(count, 1 << 14, [&](std::size_t begin, std::size_t end) {
        auto part = static_cast<int>(std::ranges::upper_bound(firsts, begin) - firsts.begin() - 1);
        for (std::size_t index = begin; index < end; ++index) {
            while (firsts[part + 1] <= index) ++part;
            const auto element = static_cast<int>(index - firsts[part]);
            Box box = Box::empty();
            for (const PartKey& key : std::span(parts[part].keys, parts[part].key_count)) {
                for (int corner = 0; corner < 3; ++corner) {
                    const Vec3f position = corner_of(key, element, corner);
                    box.add(position, radius(parts[part], position));
                }
            }
            boxes[index] = {box, part, element};
        }
    });
    return {parts, std::move(boxes), count};
}

}  // namespace

ElementBoxes box_triangles(std::span<const Part> parts, const std::function<bool(const Part&)>& chosen) {
    return box_elements(parts, chosen, [](const Part& /*part*/, const Vec3f& /*corner*/) { return 0.F; });
}

ElementBoxes box_strokes(std::span<const Part> parts, std::span<const StrokeSizes> views) {
    const auto is_stroke = [](const Part& part) { return part.topology != Topology::triangles; };
    return box_elements(parts, is_stroke, [&](const Part& part, const Vec3f& corner) {
        float radius = 0;
        for (const StrokeSizes& view : views) radius = max(radius, view.radius_at(corner, part.topology));
        return radius;
    });
}

}  // namespace tondo
