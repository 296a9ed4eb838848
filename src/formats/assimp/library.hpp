#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#include <string>

#include "base/shared_library.hpp"

namespace tondo::assimp {

/// The functions of Assimp, which is loaded on first use.
struct Library {
    SharedLibrary library{TONDO_ASSIMP_LIBRARY};
    // NOLINTBEGIN(readability-identifier-naming)
    TONDO_IMPORT(aiCreatePropertyStore);
    TONDO_IMPORT(aiDecomposeMatrix);
    TONDO_IMPORT(aiGetErrorString);
    TONDO_IMPORT(aiGetMaterialFloatArray);
    TONDO_IMPORT(aiGetMaterialIntegerArray);
    TONDO_IMPORT(aiGetMaterialString);
    TONDO_IMPORT(aiImportFileFromMemoryWithProperties);
    TONDO_IMPORT(aiSetImportPropertyInteger);
    // NOLINTEND(readability-identifier-naming)
};

inline const Library& library() {
    static const Library functions;
    return functions;
}

inline std::string text_of(const aiString& text) { return {text.data, text.length}; }

}  // namespace tondo::assimp
