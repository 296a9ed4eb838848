#include "trace/denoise.hpp"

#include <OpenImageDenoise/oidn.h>

#include <algorithm>
#include <memory>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/shared_library.hpp"

namespace tondo {
namespace {

struct Oidn {
    SharedLibrary library{TONDO_OIDN_LIBRARY};
    // NOLINTBEGIN(readability-identifier-naming)
    TONDO_IMPORT(oidnNewDevice);
    TONDO_IMPORT(oidnSetDeviceInt);
    TONDO_IMPORT(oidnSetDeviceBool);
    TONDO_IMPORT(oidnCommitDevice);
    TONDO_IMPORT(oidnGetDeviceError);
    TONDO_IMPORT(oidnReleaseDevice);
    TONDO_IMPORT(oidnNewFilter);
    TONDO_IMPORT(oidnSetSharedFilterImage);
    TONDO_IMPORT(oidnSetFilterBool);
    TONDO_IMPORT(oidnSetFilterInt);
    TONDO_IMPORT(oidnSetFilterFloat);
    TONDO_IMPORT(oidnCommitFilter);
    TONDO_IMPORT(oidnExecuteFilter);
    TONDO_IMPORT(oidnReleaseFilter);
    // NOLINTEND(readability-identifier-naming)
};

template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

class Denoiser {
public:
    Denoiser(const Oidn& oidn, Radiance& radiance, float exposure)
        : oidn_(oidn),
          device_(oidn.oidnNewDevice(OIDN_DEVICE_TYPE_CPU), oidn.oidnReleaseDevice),
          filter_(nullptr, oidn.oidnReleaseFilter) {
        check();
        oidn.oidnSetDeviceInt(device_.get(), "numThreads", thread_count());
        oidn.oidnSetDeviceBool(device_.get(), "setAffinity", false);
        oidn.oidnCommitDevice(device_.get());
        filter_.reset(oidn.oidnNewFilter(device_.get(), "RT"));
        check();
        set_image("albedo", radiance.albedo);
        set_image("normal", radiance.normal);
        oidn.oidnSetFilterBool(filter_.get(), "hdr", true);
        // Its own metering would be thrown by an empty background.
        oidn.oidnSetFilterFloat(filter_.get(), "inputScale", exposure);
        oidn.oidnSetFilterInt(filter_.get(), "quality", OIDN_QUALITY_BALANCED);
        oidn.oidnSetFilterInt(filter_.get(), "maxMemoryMB", 512);
    }

    void clean(Image<float>& image) {
        set_image("color", image);
        set_image("output", image);
        oidn_.oidnCommitFilter(filter_.get());
        oidn_.oidnExecuteFilter(filter_.get());
        check();
    }

private:
    void set_image(const char* name, Image<float>& image) {
        oidn_.oidnSetSharedFilterImage(filter_.get(), name, image.values.data(), OIDN_FORMAT_FLOAT3, image.size.width,
                                       image.size.height, 0, image.channels * sizeof(float), 0);
    }

    void check() const {
        const char* message = nullptr;
        const OIDNError error = oidn_.oidnGetDeviceError(device_.get(), &message);
        if (error == OIDN_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != OIDN_ERROR_NONE)
            fail("the denoiser failed: {}", message != nullptr ? message : "no cause is given");
    }

    const Oidn& oidn_;
    Owner<OIDNDevice> device_;
    Owner<OIDNFilter> filter_;
};

/// Multiplies each pixel's RGB by `factor(alpha)`.
template <class Factor>
void scale_by_alpha(Image<float>& image, const Factor& factor) {
    for (std::size_t pixel = 0; pixel < image.size.area(); ++pixel) {
        const float scale = factor(image.values[4 * pixel + 3]);
        for (float& value : std::span(image.values).subspan(4 * pixel, 3)) value *= scale;
    }
}

bool is_black(const Image<float>& rgba) {
    for (std::size_t index = 0; index < rgba.values.size(); ++index) {
        if (index % 4 != 3 && rgba.values[index] != 0) return false;
    }
    return true;
}

}  // namespace

void denoise(Radiance& radiance, float exposure) {
    static const Oidn oidn;
    // Straight colours stay true at an outline, where premultiplied ones would no longer match their alpha.
    const auto straighten = [](float alpha) { return alpha > 0 ? 1 / alpha : 0; };

    Denoiser denoiser(oidn, radiance, exposure);

    const auto clean = [&](Image<float>& image) {
        if (is_black(image)) return;
        scale_by_alpha(image, straighten);
        denoiser.clean(image);
        scale_by_alpha(image, [](float alpha) { return alpha; });
    };
    clean(radiance.color);
    for (Image<float>& pass : radiance.light_paths) clean(pass);
}

}  // namespace tondo
