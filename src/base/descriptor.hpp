#pragma once

#include <unistd.h>

#include <string>
#include <utility>

namespace tondo {

/// Owns a file descriptor, or none for a negative number.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() { close(); }

    bool is_open() const { return number_ >= 0; }
    int number() const { return number_; }
    /// A name for its file, even if that has none.
    std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }

    /// Returns whether all went well.
    bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

private:
    int number_;
};

}  // namespace tondo
