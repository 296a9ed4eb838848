#pragma once

// Embree's functions, loaded when a scene first needs them.

#include <embree4/rtcore.h>

#include <memory>

#include "base/fail.hpp"
#include "base/shared_library.hpp"

namespace tondo {

struct Embree {
    SharedLibrary library{TONDO_EMBREE_LIBRARY};
    // NOLINTBEGIN(readability-identifier-naming)
    TONDO_IMPORT(rtcNewDevice);
    TONDO_IMPORT(rtcReleaseDevice);
    TONDO_IMPORT(rtcGetDeviceError);
    TONDO_IMPORT(rtcGetErrorString);
    TONDO_IMPORT(rtcNewScene);
    TONDO_IMPORT(rtcReleaseScene);
    TONDO_IMPORT(rtcSetSceneFlags);
    TONDO_IMPORT(rtcSetSceneBuildQuality);
    TONDO_IMPORT(rtcCommitScene);
    TONDO_IMPORT(rtcNewGeometry);
    TONDO_IMPORT(rtcReleaseGeometry);
    TONDO_IMPORT(rtcCommitGeometry);
    TONDO_IMPORT(rtcAttachGeometryByID);
    TONDO_IMPORT(rtcSetNewGeometryBuffer);
    TONDO_IMPORT(rtcSetGeometryTimeStepCount);
    TONDO_IMPORT(rtcSetGeometryEnableFilterFunctionFromArguments);
    TONDO_IMPORT(rtcSetGeometryUserPrimitiveCount);
    TONDO_IMPORT(rtcSetGeometryUserData);
    TONDO_IMPORT(rtcSetGeometryBoundsFunction);
    TONDO_IMPORT(rtcIntersect4);
    TONDO_IMPORT(rtcIntersect8);
    TONDO_IMPORT(rtcIntersect16);
    TONDO_IMPORT(rtcOccluded4);
    TONDO_IMPORT(rtcOccluded8);
    TONDO_IMPORT(rtcOccluded16);
    // NOLINTEND(readability-identifier-naming)

    /// Throws if a call on `device` has failed.
    void check(RTCDevice device) const {
        const RTCError error = rtcGetDeviceError(device);
        if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
        if (error != RTC_ERROR_NONE) fail("Embree failed: {}", rtcGetErrorString(error));
    }

    static const Embree& shared() {
        static const Embree embree;
        return embree;
    }
};

struct EmbreeRelease {
    void operator()(RTCDevice device) const { Embree::shared().rtcReleaseDevice(device); }
    void operator()(RTCScene scene) const { Embree::shared().rtcReleaseScene(scene); }
    void operator()(RTCGeometry geometry) const { Embree::shared().rtcReleaseGeometry(geometry); }
};

template <class Handle>
using EmbreeOwner = std::unique_ptr<std::remove_pointer_t<Handle>, EmbreeRelease>;

}  // namespace tondo
