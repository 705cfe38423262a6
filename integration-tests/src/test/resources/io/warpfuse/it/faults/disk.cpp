// Preloaded into a test's process. A folder named full-disk then takes no bytes, and one named read-only-disk no
// change at all, even from root.
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define NEXT(name, ...) ((decltype(&name))dlsym(RTLD_NEXT, #name))(__VA_ARGS__)

static int fail(int error) {
  errno = error;
  return -1;
}

static bool isReadOnly(const char* path) { return strstr(path, "/read-only-disk/"); }

static bool isIn(int file, const char* folder) {
  char link[64], path[4096] = {};
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  return readlink(link, path, sizeof path - 1) > 0 && strstr(path, folder);
}

extern "C" int create(const char* path, int flags, int mode) asm("open64");
int create(const char* path, int flags, int mode) {
  return isReadOnly(path) && (flags & O_ACCMODE) != O_RDONLY ? fail(EROFS) : NEXT(open64, path, flags, mode);
}

extern "C" int mkdir(const char* path, mode_t mode) { return isReadOnly(path) ? fail(EROFS) : NEXT(mkdir, path, mode); }

extern "C" int futimes(int file, const struct timeval* times) {
  return isIn(file, "/read-only-disk/") ? fail(EROFS) : NEXT(futimes, file, times);
}

extern "C" int futimens(int file, const struct timespec* times) {
  return isIn(file, "/read-only-disk/") ? fail(EROFS) : NEXT(futimens, file, times);
}

extern "C" ssize_t write(int file, const void* bytes, size_t count) {
  static auto next = (decltype(&write))dlsym(RTLD_NEXT, "write");
  return isIn(file, "/full-disk/") ? fail(ENOSPC) : next(file, bytes, count);
}
