# What all model readers share.
target_sources(rastrum_rastrum PRIVATE file_bytes.cpp load.cpp load_context.cpp side_files.cpp)
