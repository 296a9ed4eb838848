#pragma once

// The module tondo._core. The package around it checks the shapes of arrays, and holds the locks.

#include <algorithm>
#include <ranges>

#include "casters.hpp"
#include "gil.hpp"
#include "tondo/error.hpp"

namespace tondo::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_options(nb::module_& module);
void bind_materials(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_rendering(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_pipeline(nb::module_& module);

using WithoutGil = nb::call_guard<ReleasedGil>;

template <class Number>
using InputArray = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;

/// Height by width, and then channels if there are several. With no `owner` the array is a copy.
template <class Sample>
nb::object array_of(const Image<Sample>& image, nb::handle owner) {
    const std::array shape{static_cast<std::size_t>(image.size.height), static_cast<std::size_t>(image.size.width),
                           static_cast<std::size_t>(image.channels)};
    auto* const values = const_cast<Sample*>(image.values.data());
    return nb::ndarray<nb::numpy, Sample>(values, image.channels == 1 ? 2 : 3, shape.data(), owner)
        .cast(owner.is_valid() ? nb::rv_policy::reference : nb::rv_policy::copy);
}

template <class Sample>
nb::object array_owning(Image<Sample> image) {
    auto* const kept = new Image<Sample>(std::move(image));
    return array_of(*kept,
                    nb::capsule(kept, [](void* pointer) noexcept { delete static_cast<Image<Sample>*>(pointer); }));
}

template <class Sample>
Image<Sample> image_from(const InputArray<Sample>& array) {
    if (array.ndim() != 2 && array.ndim() != 3) throw UsageError("an image is height by width, or that by channels");
    Image<Sample> image({static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0))},
                        array.ndim() == 2 ? 1 : static_cast<int>(array.shape(2)));
    std::copy_n(array.data(), image.values.size(), image.values.begin());
    return image;
}

/// `names` are those of an enumeration's values in order, with | between.
std::size_t index_of_name(const std::string& name, std::string_view names, std::string_view what);
std::string name_at(std::size_t index, std::string_view names);

/// Binds a member that is an enumeration as a string.
template <class Owner, class Enum>
void def_named(nb::class_<Owner>& type, const char* name, Enum Owner::* member, const char* names) {
    type.def_prop_rw(
        name, [=](const Owner& self) { return name_at(static_cast<std::size_t>(self.*member), names); },
        [=](Owner& self, const std::string& value) {
            self.*member = static_cast<Enum>(index_of_name(value, names, name));
        },
        names);
}

/// For either kind of sampler.
template <class Sampler>
void def_filtering(nb::class_<Sampler>& type) {
    def_named(type, "wrap_u", &Sampler::wrap_u, "repeat|clamp|mirror");
    def_named(type, "wrap_v", &Sampler::wrap_v, "repeat|clamp|mirror");
    def_named(type, "magnify", &Sampler::magnify, "nearest|linear");
    def_named(type, "minify", &Sampler::minify, "nearest|linear");
    def_named(type, "mip", &Sampler::mip, "off|nearest|linear");
}

}  // namespace tondo::python
