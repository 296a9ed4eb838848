#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace tondo::glsl {

/// What `make` gave for the same `recipe`, in this process or an earlier one. The files are in $TONDO_CACHE, or else in
/// the user's cache folder; an empty $TONDO_CACHE turns them off. A cache that is damaged or unusable only costs time.
std::string cached_object(std::string_view recipe, const std::function<std::string()>& make);

}  // namespace tondo::glsl
