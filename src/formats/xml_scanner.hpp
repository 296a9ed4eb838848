#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tondo {

/// Steps through the elements of an XML text without building a tree. Names lose their namespace prefix. A document
/// type is skipped, so no entity is ever defined or fetched.
class XmlScanner {
public:
    struct Attribute {
        std::string_view name;
        std::string_view value;  ///< As it is written.
    };

    XmlScanner(std::string_view text, int deepest) : text_(text), deepest_(static_cast<std::size_t>(deepest)) {}

    /// Moves to the next start tag. False at the end of the text, which must leave no element open.
    bool next();

    std::string_view name() const { return name_; }
    /// The name of the element around this one.
    std::string_view parent() const { return parent_; }
    std::span<const Attribute> attributes() const { return attributes_; }
    /// What follows the start tag, up to the next tag.
    std::string_view content() const;

    /// An attribute's value with its entities replaced; empty if there is none.
    std::string text(std::string_view attribute) const;
    std::optional<double> find_number(std::string_view attribute) const;
    double number(std::string_view attribute) const;
    std::vector<double> numbers(std::string_view attribute) const;

    /// Throws an `Error` that names the current line.
    [[noreturn]] void fail(const std::string& cause) const;

private:
    const Attribute* find(std::string_view attribute) const;
    void skip_past(std::string_view end);
    char next_letter();
    std::string_view read_name();
    void read_end_tag();
    void read_start_tag();

    std::string_view text_;
    std::size_t deepest_;
    std::size_t position_ = 0;
    std::string_view name_, parent_;
    std::vector<Attribute> attributes_;
    std::vector<std::string_view> open_;
};

}  // namespace tondo
