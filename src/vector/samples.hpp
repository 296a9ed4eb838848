#pragma once

#include "base/parallel.hpp"
#include "prepare/view.hpp"

#include "vector/polygon.hpp"

namespace tondo {

/// A value at each point of a square lattice over a view's picture.
template <class T>
class SamplePicture {
public:
    /// `side` is about how many samples its longer side is to have.
    SamplePicture(const View& view, T blank, double side = 2048)
        : scale_(std::min(4.0, side / std::max(view.size.width, view.size.height))),
          shift_((convert<double>(view.center_pixel()) + 0.5) * scale_ - 0.5),
          image_({static_cast<int>(std::ceil(view.size.width * scale_)),
                  static_cast<int>(std::ceil(view.size.height * scale_))},
                 1) {
        std::ranges::fill(image_.values, blank);
    }

    /// In pixels.
    double spacing() const { return 1 / scale_; }

    /// The sample nearest to a point.
    T at(const Vec2d& point) const {
        const Vec2d place = point * scale_ + shift_ + 0.5;
        return *image_.at(std::clamp(static_cast<int>(place.x), 0, image_.size.width - 1),
                          std::clamp(static_cast<int>(place.y), 0, image_.size.height - 1));
    }

    /// Calls `visit(point, value)` for the samples in an outline, or within `reach` samples of it.
    template <class Visit>
    void read(std::span<const Vec2d> outline, double reach, const Visit& visit) const {
        scan(outline, reach, {0, image_.size.height},
             [&](const Vec2d& at, int x, int y) { visit(at, *image_.at(x, y)); });
    }

    /// Calls `write(index, point, value)` for the samples in each of the opaque `shapes`, in order for each sample.
    template <class Shape, class Write>
    void paint(const std::vector<Shape>& shapes, const Write& write) {
        constexpr int band = 64;
        std::vector<std::vector<int>> bands(image_.size.height / band + 1);
        for (int index = 0; index < std::ssize(shapes); ++index) {
            if (!shapes[index].is_opaque) continue;
            const auto [top, bottom] = range_over(shapes[index].outline, {0, scale_ / band, shift_.y / band});
            for (int at = std::max(0, static_cast<int>(top)); at <= bottom && at < std::ssize(bands); ++at)
                bands[at].push_back(index);
        }
        parallel_ranges(image_.size.height, band, [&](std::size_t top, std::size_t bottom) {
            for (const int index : bands[top / band]) {
                scan(shapes[index].outline, 0, {static_cast<int>(top), static_cast<int>(bottom)},
                     [&](const Vec2d& at, int x, int y) { write(index, at, *image_.at(x, y)); });
            }
        });
    }

private:
    template <class Visit>
    void scan(std::span<const Vec2d> outline, double reach, Vec2<int> rows, const Visit& visit) const {
        const double step = spacing();
        for_each_span(outline, scale_, shift_, reach, rows, [&](int y, double left, double right) {
            const int last = std::min(image_.size.width - 1, static_cast<int>(std::floor(right)));
            for (int x = std::max(0, static_cast<int>(std::ceil(left))); x <= last; ++x)
                visit(Vec2d{(x - shift_.x) * step, (y - shift_.y) * step}, x, y);
        });
    }

    double scale_;
    Vec2d shift_;
    Image<T> image_;
};

/// The nearness of the nearest opaque polygon, or 0.
using NearnessPicture = SamplePicture<float>;

}  // namespace tondo
