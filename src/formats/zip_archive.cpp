#include "formats/zip_archive.hpp"

#include <libdeflate.h>
#include <zip.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/shared_library.hpp"
#include "formats/inflate.hpp"
#include "formats/text.hpp"

namespace tondo {
namespace {

struct Libzip {
    SharedLibrary library{TONDO_LIBZIP_LIBRARY};
    TONDO_IMPORT(zip_discard);
    TONDO_IMPORT(zip_error_fini);
    TONDO_IMPORT(zip_error_init);
    TONDO_IMPORT(zip_error_strerror);
    TONDO_IMPORT(zip_fclose);
    TONDO_IMPORT(zip_fopen_index);
    TONDO_IMPORT(zip_fread);
    TONDO_IMPORT(zip_get_name);
    TONDO_IMPORT(zip_get_num_entries);
    TONDO_IMPORT(zip_open_from_source);
    TONDO_IMPORT(zip_source_buffer_create);
    TONDO_IMPORT(zip_source_free);
    TONDO_IMPORT(zip_stat_index);
    TONDO_IMPORT(zip_strerror);
};

const Libzip& libzip() {
    static const Libzip functions;
    return functions;
}

}  // namespace

ZipArchive::ZipArchive(SharedBytes file) : file_(std::move(file)) {
    if (file_.bytes.empty()) fail("the file is empty");
    zip_error_t problem;
    libzip().zip_error_init(&problem);
    zip_source_t* const source = libzip().zip_source_buffer_create(file_.bytes.data(), file_.bytes.size(), 0, &problem);
    if (source != nullptr) archive_ = libzip().zip_open_from_source(source, ZIP_RDONLY, &problem);
    const std::string cause = libzip().zip_error_strerror(&problem);
    libzip().zip_error_fini(&problem);
    if (archive_ == nullptr) {
        libzip().zip_source_free(source);
        fail("not a zip file, or one that is cut short: {}", cause);
    }

    names_.resize(static_cast<std::size_t>(libzip().zip_get_num_entries(archive_, 0)));
    for (std::size_t index = 0; index < names_.size(); ++index) {
        if (const char* const name = libzip().zip_get_name(archive_, index, ZIP_FL_ENC_GUESS)) names_[index] = name;
        std::ranges::replace(names_[index], '\\', '/');
    }
}

ZipArchive::~ZipArchive() { libzip().zip_discard(archive_); }

Buffer<std::uint8_t> ZipArchive::read_entry(std::size_t index, std::size_t size, bool is_raw) const {
    Buffer<std::uint8_t> bytes(size);
    const std::scoped_lock lock(lock_);
    zip_file_t* const entry = libzip().zip_fopen_index(archive_, index, is_raw ? ZIP_FL_COMPRESSED : 0);
    if (entry == nullptr) fail("{}", libzip().zip_strerror(archive_));
    const zip_int64_t count = libzip().zip_fread(entry, bytes.data(), size);
    libzip().zip_fclose(entry);
    if (std::cmp_not_equal(count, size)) fail("it is damaged, or not of the size that it claims");
    return bytes;
}

SharedBytes ZipArchive::read(std::size_t index, const MemoryBudget& budget) const {
    return within(excerpt(names_[index]), [&] {
        zip_stat_t entry{};
        if (const std::scoped_lock lock(lock_); libzip().zip_stat_index(archive_, index, 0, &entry) != 0) {
            fail("{}", libzip().zip_strerror(archive_));
        }
        if (entry.encryption_method != ZIP_EM_NONE) fail("it is locked with a password");
        if (entry.comp_size > file_.bytes.size()) fail("it claims to be longer than the archive");
        budget.claim(entry.size);
        if (entry.size == 0) return SharedBytes::adopt({});

        // libdeflate is several times as fast as the zlib behind libzip.
        Buffer<std::uint8_t> bytes =
            entry.comp_method == ZIP_CM_DEFLATE
                ? inflate(read_entry(index, entry.comp_size, true), entry.size, DeflateFraming::raw)
                : read_entry(index, entry.size, false);
        if (libdeflate_crc32(0, bytes.data(), bytes.size()) != entry.crc) fail("it is damaged: its checksum is wrong");
        return SharedBytes::adopt(std::move(bytes));
    });
}

}  // namespace tondo
