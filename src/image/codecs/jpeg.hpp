#pragma once

#include <array>
#include <cstdio>  // jpeglib.h needs FILE

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "tondo/error.hpp"

namespace tondo {

/// Owns a libjpeg compressor or decompressor, whose faults it turns into `Error` and which prints nothing.
/// The library asks only that its error handler does not return, so an exception serves as well as `longjmp`.
template <class Codec>
class JpegSession {
public:
    JpegSession() {
        codec_.err = jpeg_std_error(&errors_);
        errors_.error_exit = throw_message;
        errors_.emit_message = throw_if_pixels_are_lost;
    }
    JpegSession(const JpegSession&) = delete;
    JpegSession& operator=(const JpegSession&) = delete;
    ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&codec_)); }

    Codec& codec() { return codec_; }

private:
    [[noreturn]] static void throw_message(j_common_ptr codec) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        codec->err->format_message(codec, message.data());
        throw Error(message.data());
    }

    /// After these warnings the library would go on, and fill what is missing with grey. The others are harmless.
    static void throw_if_pixels_are_lost(j_common_ptr codec, int /*level*/) {
        for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
            if (codec->err->msg_code == code) throw_message(codec);
        }
    }

    jpeg_error_mgr errors_{};
    Codec codec_{};
};

}  // namespace tondo
