#pragma once

/// Marks what the shared library exports.
#define TONDO_API __attribute__((visibility("default")))
