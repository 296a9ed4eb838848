// The interpolation modes of the glTF 2.0 specification, appendix C.

#include "scene/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace tondo {
namespace {

using Value = std::vector<double>;

/// Reads the keys of a channel, whatever their number of components.
class Keys {
public:
    explicit Keys(const AnimationChannel& channel)
        : values_(channel.values),
          stride_(channel.values.size() / channel.times.size()),
          components_(stride_ / values_per_key(channel.interpolation)) {}

    Value in_tangent(std::size_t key) const { return read(key * stride_); }
    /// The middle of three, or the only one.
    Value value(std::size_t key) const { return read(key * stride_ + (stride_ - components_) / 2); }
    Value out_tangent(std::size_t key) const { return read((key + 1) * stride_ - components_); }

private:
    Value read(std::size_t first) const {
        const std::span<const float> components = values_.subspan(first, components_);
        return {components.begin(), components.end()};
    }

    std::span<const float> values_;
    std::size_t stride_;
    std::size_t components_;
};

double dot(const Value& a, const Value& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Value weighted_sum(Value a, double weight_of_a, const Value& b, double weight_of_b) {
    std::ranges::transform(a, b, a.begin(), [&](double x, double y) { return x * weight_of_a + y * weight_of_b; });
    return a;
}

Value unit_quaternion(Value quaternion) {
    const double size = std::sqrt(dot(quaternion, quaternion));
    if (size == 0) return {0, 0, 0, 1};
    for (double& component : quaternion) component /= size;
    return quaternion;
}

/// Turns at a steady rate, the shorter way round.
Value slerp(const Value& from, const Value& to, double t) {
    const double cosine = dot(from, to);
    const double side = cosine < 0 ? -1 : 1;
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    if (angle == 0) return from;
    const double sine = std::sin(angle);
    return weighted_sum(from, std::sin(angle * (1 - t)) / sine, to, side * std::sin(angle * t) / sine);
}

/// The cubic Hermite spline from `key` to the next. Its tangents are per second.
Value hermite(const Keys& keys, std::size_t key, double t, double duration) {
    const double ease = t * t * (3 - 2 * t);
    const Value values = weighted_sum(keys.value(key), 1 - ease, keys.value(key + 1), ease);
    const Value tangents = weighted_sum(keys.out_tangent(key), 1 - t, keys.in_tangent(key + 1), -t);
    return weighted_sum(values, 1, tangents, duration * t * (1 - t));
}

Value interpolate(const AnimationChannel& channel, double time) {
    const Keys keys(channel);
    const std::vector<float>& times = channel.times;
    // Rounded as the keys were, so that 0.1 s has reached a key stored as 0.1F.
    const auto moment = static_cast<float>(std::clamp<double>(time, times.front(), times.back()));
    const auto key = static_cast<std::size_t>(std::ranges::upper_bound(times, moment) - times.begin()) - 1;
    if (key + 1 == times.size() || channel.interpolation == Interpolation::step) return keys.value(key);

    const double duration = double{times[key + 1]} - times[key];
    const double t = (double{moment} - times[key]) / duration;
    if (channel.interpolation == Interpolation::cubic_spline) return hermite(keys, key, t, duration);
    if (channel.property == AnimatedProperty::rotation) {
        return slerp(unit_quaternion(keys.value(key)), unit_quaternion(keys.value(key + 1)), t);
    }
    return weighted_sum(keys.value(key), 1 - t, keys.value(key + 1), t);
}

}  // namespace

std::vector<double> sample_channel(const AnimationChannel& channel, double time) {
    const Value value = interpolate(channel, time);
    return channel.property == AnimatedProperty::rotation ? unit_quaternion(value) : value;
}

}  // namespace tondo
