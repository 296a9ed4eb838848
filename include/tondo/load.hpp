#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "tondo/options.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// Reads a model or a scene file, as the input options say. A scene file's own options are left out: see `Loader`.
TONDO_API Scene load(const std::filesystem::path& path, const Options& options = {});

struct LoadedScene {
    Scene scene;      ///< In the world: its up axis is `options.world_up`.
    Options options;  ///< As `Loader::options`, with a scene file's first camera chosen if no other is.
    /// One for each input: what `input_up`, `world_up` and `normalize` come to. It is the matrix of the input's root.
    std::vector<Transform> world_from_file;
    std::vector<std::filesystem::path> files;  ///< The inputs, and every file that they name and that was read.
    std::vector<std::string> missing_files;    ///< As the models name them.
};

/// Makes one scene of several models and scene files, in two steps, so that a mistake in the options shows before any
/// model is read. The input "-" is standard input.
class TONDO_API Loader {
public:
    /// Reads scene files and the views file. Options are set by each scene file in turn, and last by `settings`.
    Loader(std::vector<std::filesystem::path> inputs, std::span<const Setting> settings);
    Loader(Loader&&) noexcept;
    Loader& operator=(Loader&&) noexcept;
    ~Loader();

    const Options& options() const;
    /// The cameras of `options().views`, if it names a file.
    const std::vector<Camera>& views() const;

    /// Reads the models.
    LoadedScene load() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tondo
