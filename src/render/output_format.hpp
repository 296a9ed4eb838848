#pragma once

// What each file format can hold. `Frame::save` follows these rules; a job asks them before it spends time rendering.

#include <filesystem>

#include "tondo/frame.hpp"
#include "tondo/options.hpp"

namespace tondo {

/// `options.format`, or else what the extension names, in either case. Standard output ("-") defaults to PNG.
/// Throws `UsageError` for an extension that is missing or unknown.
FileFormat output_format(const std::filesystem::path& path, const Options& options);

/// Throws `UsageError`, naming formats that would do, if `format` cannot hold `pass` or an image of `size`.
void check_format_holds(FileFormat format, const PassChoice& pass, Size size);

/// The one form of the colour pass that `format` is written from.
ColorForms color_forms_for(FileFormat format);

bool holds_floats(FileFormat format);
bool is_movie(FileFormat format);
bool has_alpha(FileFormat format);

}  // namespace tondo
