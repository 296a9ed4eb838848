#pragma once

// What the readers of every format have in common.

#include <filesystem>
#include <functional>
#include <memory>

#include "base/bytes.hpp"
#include "formats/asset_folder.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// The name of a file, less its extension.
inline std::string model_name(const std::filesystem::path& path) {
    return path == "-" ? "stdin" : path.stem().string();
}

/// Whether a format says which side of a face is its front.
enum class Winding : std::uint8_t { unreliable, trusted };

/// The bytes of a model, the files that it may name, and what it may claim.
class ModelFile {
public:
    /// Reads a file or a pipe.
    ModelFile(const std::filesystem::path& path, const ReadOptions& options = {});  // NOLINT(*-explicit-constructor)
    /// For bytes that are known by `path`.
    ModelFile(std::filesystem::path path, SharedBytes bytes, const ReadOptions& options);
    /// For an entry of `archive`, which are the bytes of `outer`. The two share their budget.
    ModelFile(const ModelFile& outer, const std::shared_ptr<const ZipArchive>& archive, std::size_t entry);

    std::string name() const { return path_.string(); }
    std::string stem() const { return model_name(path_); }

    const SharedBytes& bytes() const { return bytes_; }
    std::string_view text() const;

    const ReadOptions& options() const { return options_; }
    const MemoryBudget& budget() const { return *budget_; }
    AssetFolder& assets() const { return *assets_; }

    /// Has `parse` make a scene, and validates and mends that. Puts the file's name before each error and warning.
    Scene read_with(const std::function<Scene(const ModelFile&)>& parse, Winding winding = Winding::unreliable) const;

private:
    std::filesystem::path path_;
    ReadOptions options_;
    std::shared_ptr<MemoryBudget> budget_;
    SharedBytes bytes_;
    std::unique_ptr<AssetFolder> assets_;
};

/// Throws `Error` unless the header is that of an image which a texture can use.
void check_texture_file(Bytes file);

}  // namespace tondo
