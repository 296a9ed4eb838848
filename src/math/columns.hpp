#pragma once

#include <span>

#include "math/lane_memory.hpp"
#include "tondo/memory.hpp"

namespace tondo {

/// A list of `Record<float>`, kept field by field so that a run of them loads as one `Record<TwinFloats>`. Every field
/// is a lane type. Fields at the end that a scene does not need can be left out, and are then neither read nor written.
template <template <class> class Record>
class Columns {
public:
    static constexpr int all_fields = sizeof(Record<float>) / sizeof(float);
    static_assert(sizeof(Record<TwinFloats>) == all_fields * sizeof(TwinFloats));

    /// There is room for a twin to run over, and the odd pitch spreads the columns over the cache's sets.
    explicit Columns(int capacity, int fields = all_fields)
        : fields_(fields), pitch_((capacity + 2 * twin_lane_count) | 16), words_(std::size_t{1} * fields * pitch_) {}

    int size() const { return size_; }
    void resize(int size) { size_ = size; }

    /// At most as many as it was made with.
    void keep_fields(int fields) { fields_ = fields; }
    /// Grows, if need be, to hold `count` more records.
    TONDO_KERNEL void make_room(int count) {
        if (size_ + count + 2 * twin_lane_count > pitch_) grow(2 * (size_ + count));
    }

    /// One field of one record. `offset` is its `offsetof` in `Record<float>`.
    template <class T>
    TONDO_KERNEL T get(std::size_t offset, int index) const {
        std::array<float, sizeof(T) / 4> words;
        for (std::size_t word = 0; word < words.size(); ++word) words[word] = at(offset / 4 + word, index);
        return std::bit_cast<T>(words);
    }

    void push(const Record<float>& record) {
        for (int field = 0; field < fields_; ++field) std::memcpy(&at(field, size_), word_of(record, field), 4);
        ++size_;
    }

    /// Appends the records of `source` at `indices`.
    void push(const Columns& source, std::span<const int> indices) {
        const int count = static_cast<int>(indices.size());
        bool is_run = true;
        for (int index = 0; index < count; ++index) is_run &= indices[index] == indices[0] + index;
        for (int field = 0; field < fields_; ++field) {
            const float* const from = &source.at(field, 0);
            float* to = &at(field, size_);
            if (is_run) {
                for (int done = 0; done < count; done += lane_count)
                    store(to + done, tondo::load(from + indices[0] + done));
                continue;
            }
#pragma GCC unroll 4
            for (const int index : indices) *to++ = from[index];
        }
        size_ += count;
    }

    /// Appends the first `count` lanes.
    void append(const Record<TwinFloats>& records, int count) {
        float* to = &at(0, size_);
        const int pitch = pitch_;
        for (int field = 0, fields = fields_; field < fields; ++field, to += pitch) {
            store(to, load_twin(word_of(records, field * twin_lane_count)));
        }
        size_ += count;
    }

    /// Appends the chosen lanes, in order.
    void push(const Record<TwinFloats>& records, LaneBits lanes) {
        const LaneSelection first(lanes & all_lanes);
        const LaneSelection second(lanes >> lane_count);
        float* to = &at(0, size_);
        const int pitch = pitch_;
        for (int field = 0, fields = fields_; field < fields; ++field, to += pitch) {
            const TwinFloats twin = load_twin(word_of(records, field * twin_lane_count));
            store(to, first.pack(twin.first));
            store(to + first.count(), second.pack(twin.second));
        }
        size_ += std::popcount(lanes);
    }

    /// The records from `first` up to `end`. Lanes beyond those repeat the first.
    void load(int first, int end, Record<TwinFloats>& records, int most_fields = all_fields) const {
        const TwinMask is_used = first_twin_lanes(end - first);
        const float* from = &at(0, first);
        const int pitch = pitch_;
        for (int field = 0, fields = min(fields_, most_fields); field < fields; ++field, from += pitch) {
            store(word_of(records, field * twin_lane_count), select(is_used, load_twin(from), TwinFloats(*from)));
        }
    }

private:
    [[gnu::noinline]] void grow(int capacity) {
        Columns larger(capacity, static_cast<int>(words_.size() / pitch_));
        for (int field = 0; field < fields_; ++field) std::copy_n(&at(field, 0), size_, &larger.at(field, 0));
        pitch_ = larger.pitch_;
        words_ = std::move(larger.words_);
    }

    // Vector loads and stores may alias anything, as may `memcpy`.
    template <class Any>
    TONDO_KERNEL static auto* word_of(Any& record, int index) {
        return reinterpret_cast<std::conditional_t<std::is_const_v<Any>, const float, float>*>(&record) + index;
    }
    TONDO_KERNEL float& at(int field, int index) { return words_[field * pitch_ + index]; }
    TONDO_KERNEL const float& at(int field, int index) const { return words_[field * pitch_ + index]; }

    int fields_;
    int pitch_;
    int size_ = 0;
    Buffer<float> words_;
};

/// One lane of a twin.
template <class T>
TONDO_KERNEL T lane_of(const Twin<VectorOf<T>>& twin, int lane) {
    T value;
    std::memcpy(&value, reinterpret_cast<const char*>(&twin) + lane * sizeof(T), sizeof value);
    return value;
}

TONDO_KERNEL Vec3f lane_of(const Vec3<TwinFloats>& vectors, int lane) {
    return {lane_of(vectors.x, lane), lane_of(vectors.y, lane), lane_of(vectors.z, lane)};
}

template <template <class> class Record>
TONDO_KERNEL Record<float> lane_of(const Record<TwinFloats>& records, int lane) {
    std::array<float, sizeof(Record<float>) / sizeof(float)> words;
#pragma GCC unroll 16
    for (std::size_t field = 0; field < words.size(); ++field) {
        words[field] = lane_of(reinterpret_cast<const TwinFloats*>(&records)[field], lane);
    }
    return std::bit_cast<Record<float>>(words);
}

}  // namespace tondo
