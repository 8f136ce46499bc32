# Cross-builds rastrum::raster for 64-bit Arm on Debian, and runs its programs under qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
set(hwy_DIR ${CMAKE_CURRENT_LIST_DIR} CACHE PATH "")
