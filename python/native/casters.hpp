#pragma once

// How tondo's small values cross to Python and back.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <string>

#include "tondo/image.hpp"
#include "tondo/transform.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are nanobind's
namespace nanobind::detail {

/// Names come from files, so they need not be UTF-8. Python treats those of its own files in the same way.
template <>
struct type_caster<std::string> {
    NB_TYPE_CASTER(std::string, const_name("str"))

    bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        const object encoded = steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
        if (!encoded.is_valid()) {
            PyErr_Clear();
            return false;
        }
        value.assign(PyBytes_AsString(encoded.ptr()), static_cast<std::size_t>(PyBytes_Size(encoded.ptr())));
        return true;
    }
    static handle from_cpp(const std::string& text, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
        return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
    }
};

/// A struct of numbers comes from any sequence of them, and goes as a tuple.
template <class Struct, class Number>
struct numbers_caster {
    using Numbers = std::array<Number, sizeof(Struct) / sizeof(Number)>;
    NB_TYPE_CASTER(Struct, const_name("collections.abc.Sequence[") + make_caster<Number>::Name + const_name("]"))

    bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
        make_caster<Numbers> numbers;
        if (!numbers.from_python(source, flags, cleanup)) return false;
        value = std::bit_cast<Struct>(numbers.value);
        return true;
    }
    static handle from_cpp(const Struct& from, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
        return std::apply([](auto... numbers) { return make_tuple(numbers...).release(); },
                          std::bit_cast<Numbers>(from));
    }
};

template <class Number>
struct type_caster<tondo::Vec2<Number>> : numbers_caster<tondo::Vec2<Number>, Number> {};
template <class Number>
struct type_caster<tondo::Vec3<Number>> : numbers_caster<tondo::Vec3<Number>, Number> {};
template <class Number>
struct type_caster<tondo::Vec4<Number>> : numbers_caster<tondo::Vec4<Number>, Number> {};
template <>
struct type_caster<tondo::Size> : numbers_caster<tondo::Size, int> {};

/// A 4x4 array. The last row is not read.
template <>
struct type_caster<tondo::Transform> {
    NB_TYPE_CASTER(tondo::Transform, const_name("numpy.typing.NDArray[numpy.float64]"))

    bool from_python(handle source, std::uint8_t flags, cleanup_list* cleanup) noexcept {
        make_caster<ndarray<const double, shape<4, 4>, device::cpu>> matrix;
        if (!matrix.from_python(source, flags, cleanup)) return false;
        const auto column = [&](int x) {
            return tondo::Vec3d{matrix.value(0, x), matrix.value(1, x), matrix.value(2, x)};
        };
        value = {column(0), column(1), column(2), column(3)};
        return true;
    }
    static handle from_cpp(const tondo::Transform& from, rv_policy /*policy*/, cleanup_list* cleanup) noexcept {
        const auto [x, y, z, origin] = from;
        std::array<double, 16> rows{x.x, y.x, z.x, origin.x, x.y, y.y, z.y, origin.y,
                                    x.z, y.z, z.z, origin.z, 0,   0,   0,   1};
        const ndarray<numpy, double> matrix(rows.data(), {4, 4});
        return make_caster<ndarray<numpy, double>>::from_cpp(matrix, rv_policy::copy, cleanup);
    }
};

}  // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)
