#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "render/values.hpp"
#include "tondo/error.hpp"

namespace tondo {

/// A table of a TOML file. It remembers the keys that it was asked for, so that it can refuse all others. Mistakes
/// throw `Error` with the file and the line.
class TomlTable {
public:
    static TomlTable open(const std::filesystem::path& path);

    /// Empty if the key is missing.
    template <class T>
    std::optional<T> find(std::string_view key, const Range& range = {}) {
        constexpr bool is_text = std::is_same_v<T, std::string> || std::is_same_v<T, std::filesystem::path>;
        const std::optional<std::string> spelling = spell(key, std::is_same_v<T, bool>, is_text);
        if (!spelling) return std::nullopt;
        T value{};
        blaming(key, [&] {
            parse(*spelling, value);
            check(value, range);
        });
        return value;
    }
    template <class T>
    T get(std::string_view key, const T& fallback, const Range& range = {}) {
        return find<T>(key, range).value_or(fallback);
    }
    /// If the key is missing, `finish` says so: by then it can tell whether the key is only misspelt.
    template <class T>
    T require(std::string_view key, const Range& range = {}) {
        std::optional<T> value = find<T>(key, range);
        if (!value) missing_ = key;
        return std::move(value).value_or(T{});
    }
    /// `count` numbers, or one that stands for all.
    std::vector<double> numbers(std::string_view key, std::size_t count, double fallback, const Range& range);

    /// A value as the command line spells it. True and false are only for what `is_boolean`.
    std::optional<std::string> spell(std::string_view key, bool is_boolean, bool must_be_text = false);

    bool holds_table(std::string_view key) const;
    /// Empty if the key is missing.
    std::optional<TomlTable> table(std::string_view key);
    /// Those written as [[key]].
    std::vector<TomlTable> tables(std::string_view key);
    std::vector<std::string> keys() const;

    /// Refuses keys that were never asked for, and required ones that are missing.
    void finish() const;

    /// "file:line" of a key, or of the table if it lacks it.
    std::string place(std::string_view key = {}) const;
    [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;

    /// Runs `work`, and blames the key for any `Error` that it throws.
    template <class Work>
    void blaming(std::string_view key, const Work& work) const {
        try {
            work();
        } catch (const Error& error) {
            refuse(key, error.what());
        }
    }

private:
    struct Source;
    explicit TomlTable(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

    std::shared_ptr<const Source> source_;
    std::vector<std::string_view> known_;
    std::string_view missing_;
};

}  // namespace tondo
