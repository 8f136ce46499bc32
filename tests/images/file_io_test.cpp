#include "rastrum/file_io.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "formats/file_bytes.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

namespace fs = std::filesystem;

class WriteFile : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder); }
  void TearDown() override { fs::remove_all(folder); }

  static void Write(const fs::path& path, std::string_view text) {
    WriteFileAtomically(path, std::as_bytes(std::span(text)));
  }
  std::string Contents() const { return std::string(AsText(FileBytes(file).bytes())); }
  ptrdiff_t Entries() const { return std::distance(fs::directory_iterator(folder), {}); }

  fs::path folder = fs::temp_directory_path() / ("rastrum-write-" + std::to_string(getpid()));
  fs::path file = folder / "out";
};

TEST_F(WriteFile, FollowsTheUmaskAndThenKeepsPermissions) {
  const mode_t previous = umask(022);
  Write(file, "first");
  umask(previous);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms{0644});
  fs::permissions(file, fs::perms{0600});
  Write(file, "new");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms{0600});
  EXPECT_EQ(Contents(), "new");
  EXPECT_EQ(Entries(), 1);
}

TEST_F(WriteFile, WritesThroughLinks) {
  fs::create_symlink("out", folder / "link");
  Write(folder / "link", "text");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(Contents(), "text");
}

TEST_F(WriteFile, AFailureKeepsTheOldFileAndLeavesNothingElse) {
  Write(file, "old");
  rlimit previous{};
  getrlimit(RLIMIT_FSIZE, &previous);
  const rlimit tiny{.rlim_cur = 4, .rlim_max = previous.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  EXPECT_THROW(Write(file, "too long"), Error);
  setrlimit(RLIMIT_FSIZE, &previous);
  std::signal(SIGXFSZ, handler);
  EXPECT_THROW(Write(folder / "missing" / "out", "text"), Error);
  EXPECT_THROW(Write(folder, "text"), Error);
  EXPECT_EQ(Contents(), "old");
  EXPECT_EQ(Entries(), 1);
}

TEST_F(WriteFile, DoesNotReplaceAPipe) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  const int reader = open(file.c_str(), O_RDONLY | O_NONBLOCK);
  Write(file, "text");
  std::string text(8, ' ');
  EXPECT_EQ(read(reader, text.data(), text.size()), 4);
  close(reader);
  EXPECT_TRUE(fs::is_fifo(file));
}

TEST_F(WriteFile, DoesNotReplaceTheFileBehindADescriptor) {
  Write(file, "a");
  const int descriptor = open(file.c_str(), O_WRONLY | O_APPEND);
  Write("/dev/fd/" + std::to_string(descriptor), "b");
  close(descriptor);
  EXPECT_EQ(Contents(), "ab");
}

}  // namespace
}  // namespace rastrum
