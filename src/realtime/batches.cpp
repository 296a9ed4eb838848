#include "realtime/batches.hpp"

#include "realtime/locate.hpp"

namespace tondo {
namespace {

/// Of the samples that each fragment covers, so that it is shaded inside its triangle.
TONDO_KERNEL Vec2<Floats> centroids(const Layer& layer, const Grid& grid, const Tile& tile) {
    const Vec2<Floats> center = pixel_centers(tile, layer.block);
    if (grid.samples() == 1 || all(layer.samples == (1 << grid.samples()) - 1)) return center;
    Vec3<Floats> sum{0, 0, 0};
    for (int sample = 0; const auto [x, y] : grid.sample_offsets()) {
        const Vec3<Floats> place{to_float(x), to_float(y), subpixels};
        sum = select(layer.covers(sample++), sum + place, sum);
    }
    return center + Vec2<Floats>{sum.x, sum.y} * (1 / sum.z);
}

}  // namespace

void Batcher::sort_by_draw(const SceneView& seen, const Layers& layers) {
    first_link_.resize(seen.scene.draws().size(), none);
    draws_.clear();
    links_.clear();
    for (int layer = layers.count() - 1; layer >= 0; --layer) {
        const Ints element = layers[layer].element;
        const LaneArray<std::int32_t> elements = element;
        for (LaneBits left = bits_of(element != 0); left != 0;) {
            const int index = seen.scene.draw_of(elements[std::countr_zero(left)]);
            const Draw& draw = seen.scene.draws()[index];
            const LaneBits lanes =
                bits_of(element >= draw.first_element && element < draw.first_element + draw.geometry->element_count());
            if (first_link_[index] == none) draws_.push_back(index);
            links_.push_back({layer, lanes, std::exchange(first_link_[index], static_cast<int>(links_.size()))});
            left &= ~lanes;
        }
    }
}

TONDO_KERNEL void Batcher::append(const Link& link, const Layer& layer, const Vec2<Floats>& pixel) {
    const LaneSelection lanes(link.lanes);
    store(&batch_.element[batch_.count], lanes.pack(layer.element));
    store(&batch_.x[batch_.count], lanes.pack(pixel.x));
    store(&batch_.y[batch_.count], lanes.pack(pixel.y));
    batch_.runs[batch_.run_count++] = {link.layer, link.lanes, batch_.count};
    batch_.count += lanes.count();
}

void Batcher::flush(const DrawView& draw, const Consumer& consume) {
    const auto fill_up = [&]<class T>(Batch::Field<T>& field) {
        store(&field[batch_.count], Twin<VectorOf<T>>(field[batch_.count - 1]));
    };
    fill_up(batch_.element);
    fill_up(batch_.x);
    fill_up(batch_.y);
    consume(draw, batch_);
    batch_.count = 0;
    batch_.run_count = 0;
}

void Batcher::for_each_batch(const SceneView& seen, const Tile& tile, const Layers& layers, const Consumer& consume) {
    sort_by_draw(seen, layers);
    for (const int draw : draws_) {
        for (int index = std::exchange(first_link_[draw], none); index != none; index = links_[index].next) {
            const Link& link = links_[index];
            if (batch_.count + std::popcount(link.lanes) > Batch::capacity) flush(seen.draw(draw), consume);
            append(link, layers[link.layer], centroids(layers[link.layer], seen.grid, tile));
        }
        flush(seen.draw(draw), consume);
    }
}

}  // namespace tondo
