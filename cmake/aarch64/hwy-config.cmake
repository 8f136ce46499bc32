# Only Highway's headers are used, and the host's serve every architecture.
add_library(hwy::hwy INTERFACE IMPORTED)
